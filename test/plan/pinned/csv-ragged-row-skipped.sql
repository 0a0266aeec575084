-- quads: build the terms
SELECT s, p, o, g
FROM (SELECT concat('<http://example.com/item/', c0, '>') AS s, unnest(['<http://example.com/name>', '<http://example.com/row>']) AS p, unnest([concat('"', c1, '"'), concat('"', v_#1, '"')]) AS o, '' AS g FROM (SELECT *, CAST(v_#2 AS VARCHAR) AS v_#1
FROM (SELECT *, CAST(record_number AS BIGINT) AS v_#2
FROM source_0) AS layer0) AS layer1);
