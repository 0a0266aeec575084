-- quads: build the terms
SELECT concat('<http://example.com/item/', c0, '>') AS s, unnest(['<http://example.com/name>', '<http://example.com/row>']) AS p, unnest([concat('"', c1, '"'), concat('"', v_#1, '"')]) AS o, '' AS g
FROM (SELECT c0, c1, CAST(v_#2 AS VARCHAR) AS v_#1
FROM (SELECT c0, c1, CAST(record_number AS BIGINT) AS v_#2
FROM source_0));
