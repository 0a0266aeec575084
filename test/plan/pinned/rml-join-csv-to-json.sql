-- rows_1: convert values
SELECT substr(c0, 2) AS v_#1, substr(c1, 2) AS v_#2, substr(c2, 2) AS v_#3, c0, c2
FROM source_1;

-- join_0: join
SELECT c0, parent_term
FROM (SELECT c0, c1, c2
FROM source_0
WHERE c0 IS NOT NULL)
JOIN (SELECT v_#1 AS parent_term, v_#2 AS parent_key_1
FROM rows_1
WHERE v_#1 IS NOT NULL) ON c1 = parent_term AND c2 = parent_key_1;

-- quads: build the terms
SELECT *
FROM (SELECT concat('<urn:p', c0, '>') AS s, '<urn:code>' AS p, CASE WHEN c1 IS NOT NULL THEN concat('"', c1, '"') END AS o, '' AS g
FROM source_0)
WHERE o IS NOT NULL
UNION ALL
SELECT concat('<urn:p', c0, '>') AS s, '<urn:team>' AS p, concat('<urn:t', parent_term, '>') AS o, '' AS g
FROM join_0
UNION ALL
SELECT *
FROM (SELECT concat('<urn:t', v_#1, '>') AS s, '<urn:name>' AS p, CASE WHEN c2 IS NOT NULL THEN concat('"', v_#3, '"') END AS o, '' AS g
FROM rows_1)
WHERE o IS NOT NULL;
