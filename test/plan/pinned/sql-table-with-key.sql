-- quads: build the terms
SELECT *
FROM (SELECT concat('<urn:part:', c0, '>') AS s, unnest(['<urn:ex:name>', '<urn:ex:price>', '<urn:ex:sold>']) AS p, unnest([concat('"', CASE WHEN contains(c1, '"') THEN replace(c1, '"', '\"') ELSE c1 END, '"'), CASE WHEN c2 IS NOT NULL THEN concat('"', c2, '"^^<http://www.w3.org/2001/XMLSchema#decimal>') END, CASE WHEN c3 IS NOT NULL THEN concat('"', c3, '"^^<http://www.w3.org/2001/XMLSchema#date>') END]) AS o, '' AS g
FROM source_0)
WHERE o IS NOT NULL;
