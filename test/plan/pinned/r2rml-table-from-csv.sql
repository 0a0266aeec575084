-- join_0: join
SELECT c0, parent_term
FROM (SELECT c0, c1
FROM source_0
WHERE c0 IS NOT NULL)
JOIN (SELECT c0 AS parent_term
FROM source_0
WHERE c0 IS NOT NULL) ON c1 = parent_term;

-- quads: build the terms
SELECT concat('<urn:', c0, '>') AS s, '<urn:boss>' AS p, concat('<urn:', parent_term, '>') AS o, '' AS g
FROM join_0;
