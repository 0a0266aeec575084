-- entities_0: drop repeated entities
SELECT DISTINCT c0, c1, c2
FROM source_0;

-- distinct_0: drop repeated quads
SELECT DISTINCT c0, c1
FROM entities_0
WHERE ((c0 IS NOT NULL) AND (c1 IS NOT NULL));

-- distinct_1: drop repeated quads
SELECT DISTINCT c0, c2
FROM entities_0
WHERE ((c0 IS NOT NULL) AND (c2 IS NOT NULL));

-- quads: build the terms
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:name>' AS p, concat('"', c1, '"') AS o, '' AS g
FROM distinct_0
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:city>' AS p, concat('"', c2, '"') AS o, '' AS g
FROM distinct_1;
