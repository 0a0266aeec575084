-- join_0: join
SELECT child_rows.c0, parent_rows.c1 AS parent_term
FROM (SELECT * FROM source_0) AS child_rows JOIN (SELECT * FROM source_1) AS parent_rows ON child_rows.c1 = parent_rows.c0
WHERE ((child_rows.c0 IS NOT NULL) AND (parent_rows.c1 IS NOT NULL));

-- join_1: join
SELECT child_rows.c0, parent_rows.c2 AS parent_term
FROM (SELECT * FROM source_0) AS child_rows JOIN (SELECT * FROM source_1) AS parent_rows ON child_rows.c1 = parent_rows.c0
WHERE ((child_rows.c0 IS NOT NULL) AND (parent_rows.c2 IS NOT NULL));

-- join_2: join
SELECT child_rows.c0, parent_rows.c0 AS parent_term
FROM (SELECT * FROM source_0) AS child_rows JOIN (SELECT * FROM source_0) AS parent_rows ON child_rows.c1 = parent_rows.c1
WHERE ((child_rows.c0 IS NOT NULL) AND (parent_rows.c0 IS NOT NULL));

-- join_3: join
SELECT child_rows.c1, parent_rows.c0 AS parent_term
FROM (SELECT * FROM source_1) AS child_rows JOIN (SELECT * FROM source_0) AS parent_rows ON child_rows.c0 = parent_rows.c1
WHERE ((child_rows.c1 IS NOT NULL) AND (parent_rows.c0 IS NOT NULL));

-- distinct_0: drop repeated quads
SELECT DISTINCT c0, parent_term FROM join_0 WHERE ((c0 IS NOT NULL) AND (parent_term IS NOT NULL));

-- distinct_1: drop repeated quads
SELECT DISTINCT c1, parent_term FROM join_3 WHERE ((c1 IS NOT NULL) AND (parent_term IS NOT NULL));

-- quads: build the terms
SELECT s, p, o, g
FROM (SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:in>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g FROM distinct_0
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:under>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g FROM join_1
UNION ALL
SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:with>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g FROM join_2
UNION ALL
SELECT concat('<urn:x:', c1, '>') AS s, '<urn:x:has>' AS p, concat('<urn:x:', parent_term, '>') AS o, '' AS g FROM distinct_1);
