-- rows_0: convert values
SELECT c0, nullif(v_#1, '') AS v_#2
FROM (SELECT c0, unnest(string_split(coalesce(c1, ''), '|')) AS v_#1
FROM source_0);

-- rows_1: convert values
SELECT c0, nullif(v_#3, '') AS v_#4
FROM (SELECT c0, unnest(string_split(coalesce(c2, ''), ';')) AS v_#3
FROM source_0);

-- distinct_0: drop repeated quads
SELECT DISTINCT c0, v_#2
FROM rows_0
WHERE ((c0 IS NOT NULL) AND (v_#2 IS NOT NULL));

-- distinct_1: drop repeated quads
SELECT DISTINCT c0, v_#4
FROM rows_1
WHERE ((c0 IS NOT NULL) AND (v_#4 IS NOT NULL));

-- quads: build the terms
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:tag>' AS p, concat('"', v_#2, '"') AS o, '' AS g
FROM distinct_0
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:size>' AS p, concat('"', v_#4, '"') AS o, '' AS g
FROM distinct_1
UNION ALL
SELECT unnest([concat('_:r#5_', v_#6), concat('<urn:x:', c0, '>')]) AS s, unnest(['<urn:x:id>', '<urn:x:node>']) AS p, unnest([concat('"', c0, '"'), concat('_:r#5_', v_#6)]) AS o, '' AS g
FROM (SELECT c0, CAST(v_#7 AS VARCHAR) AS v_#6
FROM (SELECT c0, (rowid + 1) AS v_#7
FROM source_0));
