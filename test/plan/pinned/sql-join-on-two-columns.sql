-- join_0: join
SELECT child_rows.c0, parent_rows.v_#1 AS parent_term
FROM (SELECT * FROM source_1) AS child_rows JOIN (SELECT * FROM (SELECT *, CASE WHEN c0 IS NOT NULL AND c2 IS NOT NULL THEN concat(c0, ':', c2) END AS v_#1
FROM source_0) AS layer0) AS parent_rows ON ((child_rows.c1 = parent_rows.c0) AND (child_rows.c2 = parent_rows.c1))
WHERE ((child_rows.c0 IS NOT NULL) AND (parent_rows.v_#1 IS NOT NULL));

-- quads: build the terms
SELECT concat('<urn:desk:', c0, '>') AS s, '<urn:ex:in>' AS p, concat('<urn:room:', parent_term, '>') AS o, '' AS g FROM join_0;
