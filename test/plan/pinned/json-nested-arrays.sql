-- rows_0: convert values
SELECT v_#1, v_#2, c0, c1, v_#3, c2, v_#4, c3, CASE WHEN ((v_#5 IS NOT NULL) AND (v_#6 IS NOT NULL)) THEN concat('"', CASE WHEN ((contains(v_#5, '\')) OR (contains(v_#5, '"')) OR (contains(v_#5, e'\n')) OR (contains(v_#5, e'\r'))) THEN replace(replace(replace(replace(v_#5, '\', '\\'), '"', '\"'), e'\n', '\n'), e'\r', '\r') ELSE v_#5 END, '"@', v_#6) END AS v_#7, v_#8, c4, v_#6 IS NULL AND substr(c5, 2) IS NOT NULL AND substr(c6, 2) IS NOT NULL AS faulty
FROM (SELECT *, CASE WHEN v_#6 IS NOT NULL THEN substr(c6, 2) END AS v_#5
FROM (SELECT c0, c1, c2, c3, c4, c5, c6, substr(c0, 2) AS v_#1, substr(c1, 2) AS v_#2, substr(c2, 2) AS v_#3, CASE WHEN substr(c0, 2) IS NOT NULL AND substr(c3, 2) IS NOT NULL THEN concat(substr(c0, 2), '/', substr(c3, 2)) END AS v_#4, substr(c4, 2) AS v_#8, CASE WHEN regexp_full_match(substr(c5, 2), '(?:[A-Za-z]{2,3}|[iIxX]-[A-Za-z0-9]{1,8})(?:-[A-Za-z0-9]{1,8}){0,32}') THEN lower(substr(c5, 2)) END AS v_#6
FROM source_0));

-- entities_0: drop repeated entities
SELECT DISTINCT v_#1, v_#2, c0, c1, v_#3, c2, v_#7
FROM rows_0;

-- distinct_0: drop repeated quads
SELECT DISTINCT v_#1, v_#2
FROM entities_0
WHERE ((c0 IS NOT NULL) AND (c1 IS NOT NULL));

-- distinct_1: drop repeated quads
SELECT DISTINCT v_#1, v_#3
FROM entities_0
WHERE ((c0 IS NOT NULL) AND (c2 IS NOT NULL));

-- distinct_2: drop repeated quads
SELECT DISTINCT v_#1, v_#7
FROM entities_0
WHERE ((c0 IS NOT NULL) AND (v_#7 IS NOT NULL));

-- quads: build the terms
SELECT concat('<http://example.com/order/', v_#1, '>') AS s, '<http://example.com/total>' AS p, concat('"', v_#2, '"^^<http://www.w3.org/2001/XMLSchema#decimal>') AS o, '' AS g
FROM distinct_0
UNION ALL
SELECT concat('<http://example.com/order/', v_#1, '>') AS s, '<http://example.com/tag>' AS p, concat('"', v_#3, '"') AS o, '' AS g
FROM distinct_1
UNION ALL
SELECT concat('<http://example.com/order/', v_#1, '>') AS s, '<http://example.com/note>' AS p, v_#7 AS o, '' AS g
FROM distinct_2
UNION ALL
SELECT *
FROM (SELECT unnest([concat('<http://example.com/order/', v_#1, '>'), concat('<http://example.com/order/', v_#4, '>')]) AS s, unnest(['<http://example.com/line>', '<http://example.com/qty>']) AS p, unnest([CASE WHEN c3 IS NOT NULL THEN concat('<http://example.com/order/', v_#4, '>') END, CASE WHEN ((c3 IS NOT NULL) AND (c4 IS NOT NULL)) THEN concat('"', v_#8, '"^^<http://www.w3.org/2001/XMLSchema#integer>') END]) AS o, '' AS g
FROM rows_0)
WHERE o IS NOT NULL;
