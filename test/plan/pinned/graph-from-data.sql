-- quads: build the terms
SELECT *
FROM (SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:p>' AS p, unnest([concat('"', c1, '"'), CASE WHEN ((c2 IS NOT NULL) AND (CASE WHEN ((concat('<urn:x:', c2, '>') = '<urn:x:main>') AND (true)) THEN NULL ELSE 1 END IS NOT NULL)) THEN concat('"', c1, '"') END, CASE WHEN CASE WHEN (('<urn:x:fixed>' = concat('<urn:x:', c2, '>')) AND (c2 IS NOT NULL)) THEN NULL ELSE 1 END IS NOT NULL THEN concat('"', c1, '"') END]) AS o, unnest(['<urn:x:main>', concat('<urn:x:', c2, '>'), '<urn:x:fixed>']) AS g
FROM source_0)
WHERE o IS NOT NULL;
