-- rows_0: convert values
SELECT c0, v_#1
FROM (SELECT *, nullif(v_#2, '') AS v_#1
FROM (SELECT *, unnest(string_split(coalesce(c1, ''), '|')) AS v_#2
FROM source_0) AS layer0) AS layer1;

-- rows_1: convert values
SELECT c0, v_#3
FROM (SELECT *, nullif(v_#4, '') AS v_#3
FROM (SELECT *, unnest(string_split(coalesce(c2, ''), ';')) AS v_#4
FROM source_0) AS layer0) AS layer1;

-- distinct_0: drop repeated quads
SELECT DISTINCT c0, v_#1 FROM rows_0 WHERE ((c0 IS NOT NULL) AND (v_#1 IS NOT NULL));

-- distinct_1: drop repeated quads
SELECT DISTINCT c0, v_#3 FROM rows_1 WHERE ((c0 IS NOT NULL) AND (v_#3 IS NOT NULL));

-- quads: build the terms
SELECT s, p, o, g
FROM (SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:tag>' AS p, concat('"', v_#1, '"') AS o, '' AS g FROM distinct_0
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:size>' AS p, concat('"', v_#3, '"') AS o, '' AS g FROM distinct_1
UNION ALL
SELECT unnest([concat('_:r#5_', v_#6), concat('<urn:x:', c0, '>')]) AS s, unnest(['<urn:x:id>', '<urn:x:node>']) AS p, unnest([concat('"', c0, '"'), concat('_:r#5_', v_#6)]) AS o, '' AS g FROM (SELECT *, CAST(v_#7 AS VARCHAR) AS v_#6
FROM (SELECT *, (rowid + 1) AS v_#7
FROM source_0) AS layer0) AS layer1);
