-- distinct_0: drop repeated quads
SELECT DISTINCT c2
FROM source_0
WHERE c2 IS NOT NULL;

-- quads: build the terms
SELECT concat('<urn:', c0, '>') AS s, unnest(['<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>', '<urn:price>', '<urn:number>']) AS p, unnest([concat('<urn:', c2, '>'), concat('"', c1, '"^^<http://www.w3.org/2001/XMLSchema#decimal>'), concat('"', c0, '"^^<http://www.w3.org/2001/XMLSchema#integer>')]) AS o, '' AS g
FROM source_0
UNION ALL
SELECT '<urn:catalog>' AS s, '<urn:lists>' AS p, concat('"', c2, '"') AS o, '<urn:kinds>' AS g
FROM distinct_0;
