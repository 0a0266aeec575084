-- distinct_0: drop repeated quads
SELECT s, min(run) AS run
FROM (SELECT '<urn:x:a>' AS s, 0 AS run
FROM source_0
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, 0 AS run
FROM source_0
WHERE c0 IS NOT NULL)
GROUP BY s;

-- quads: build the terms
SELECT s AS s, '<urn:x:b>' AS p, '<urn:x:c>' AS o, '' AS g
FROM distinct_0;
