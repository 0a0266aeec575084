-- join_0: join
SELECT child_rows.c0, parent_rows.c0 AS parent_term
FROM (SELECT * FROM source_0) AS child_rows JOIN (SELECT * FROM source_0) AS parent_rows ON child_rows.c1 = parent_rows.c0
WHERE ((child_rows.c0 IS NOT NULL) AND (parent_rows.c0 IS NOT NULL));

-- quads: build the terms
SELECT s, p, o, g
FROM (SELECT concat('<urn:', c0, '>') AS s, '<urn:boss>' AS p, concat('<urn:', parent_term, '>') AS o, '' AS g FROM join_0);
