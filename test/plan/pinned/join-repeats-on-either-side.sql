-- join_0: join
SELECT c0, parent_term
FROM (SELECT c0, c1
FROM source_0
WHERE c0 IS NOT NULL)
JOIN (SELECT DISTINCT c1 AS parent_term, c0 AS parent_key_0
FROM source_1
WHERE c1 IS NOT NULL) ON c1 = parent_key_0;

-- join_1: join
SELECT c0, parent_term
FROM (SELECT c0, c1
FROM source_0
WHERE c0 IS NOT NULL)
JOIN (SELECT c2 AS parent_term, c0 AS parent_key_0
FROM source_1
WHERE c2 IS NOT NULL) ON c1 = parent_key_0;

-- join_2: join
SELECT c0, parent_term
FROM (SELECT c0, c1
FROM source_0
WHERE c0 IS NOT NULL)
JOIN (SELECT c0 AS parent_term, c1 AS parent_key_0
FROM source_0
WHERE c0 IS NOT NULL) ON c1 = parent_key_0;

-- join_3: join
SELECT c1, parent_term
FROM (SELECT DISTINCT c1, c0
FROM source_1
WHERE c1 IS NOT NULL)
JOIN (SELECT c0 AS parent_term, c1 AS parent_key_0
FROM source_0
WHERE c0 IS NOT NULL) ON c0 = parent_key_0;

-- quads: build the terms
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:in>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g
FROM join_0
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:under>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g
FROM join_1
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:with>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g
FROM join_2
UNION ALL
SELECT concat('<urn:x:', c1, '>') AS s, '<urn:x:has>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g
FROM join_3;
