-- rows_1: convert values
SELECT v_#1, v_#2, v_#3, c0, c2
FROM (SELECT *, substr(c0, 2) AS v_#1, substr(c1, 2) AS v_#2, substr(c2, 2) AS v_#3
FROM source_1) AS layer0;

-- join_0: join
SELECT child_rows.c0, parent_rows.v_#1 AS parent_term
FROM (SELECT * FROM source_0) AS child_rows JOIN (SELECT * FROM rows_1) AS parent_rows ON ((child_rows.c1 = parent_rows.v_#1) AND (child_rows.c2 = parent_rows.v_#2))
WHERE ((child_rows.c0 IS NOT NULL) AND (parent_rows.v_#1 IS NOT NULL));

-- quads: build the terms
SELECT s, p, o, g
FROM (SELECT * FROM (SELECT concat('<urn:p', c0, '>') AS s, '<urn:code>' AS p, CASE WHEN c1 IS NOT NULL THEN concat('"', c1, '"') END AS o, '' AS g FROM source_0) AS quads WHERE o IS NOT NULL
UNION ALL
SELECT concat('<urn:p', c0, '>') AS s, '<urn:team>' AS p, concat('<urn:t', parent_term, '>') AS o, '' AS g FROM join_0
UNION ALL
SELECT * FROM (SELECT concat('<urn:t', v_#1, '>') AS s, '<urn:name>' AS p, CASE WHEN c2 IS NOT NULL THEN concat('"', v_#3, '"') END AS o, '' AS g FROM rows_1) AS quads WHERE o IS NOT NULL);
