-- quads: build the terms
SELECT *
FROM (SELECT concat('<urn:x:', c0, '>') AS s, unnest([concat('<urn:x:', c1, '>'), '<urn:x:name>']) AS p, unnest([concat('"', c2, '"'), CASE WHEN CASE WHEN (('<urn:x:name>' = concat('<urn:x:', c1, '>')) AND (c1 IS NOT NULL)) THEN NULL ELSE 1 END IS NOT NULL THEN concat('"', c2, '"') END]) AS o, '' AS g
FROM source_0)
WHERE o IS NOT NULL;
