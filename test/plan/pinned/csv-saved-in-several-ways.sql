-- quads: build the terms
SELECT *
FROM (SELECT concat('<http://example.com/item/', c0, '>') AS s, unnest(['<http://example.com/name>', '<http://example.com/row>']) AS p, unnest([CASE WHEN c1 IS NOT NULL THEN concat('"', CASE WHEN ((contains(c1, '\')) OR (contains(c1, '"')) OR (contains(c1, e'\n'))) THEN replace(replace(replace(c1, '\', '\\'), '"', '\"'), e'\n', '\n') ELSE c1 END, '"') END, concat('"', v_#1, '"')]) AS o, '' AS g
FROM (SELECT c0, c1, CAST(v_#2 AS VARCHAR) AS v_#1
FROM (SELECT c0, c1, CAST(v_#3 AS BIGINT) AS v_#2
FROM (SELECT c0, c1, (rowid + 1) AS v_#3
FROM source_0))))
WHERE o IS NOT NULL;
