-- join_0: join
SELECT c0, parent_term
FROM (SELECT c0, c1, c2
FROM source_1
WHERE c0 IS NOT NULL)
JOIN (SELECT v_#1 AS parent_term, c0 AS parent_key_0, c1 AS parent_key_1
FROM (SELECT c0, c1, CASE WHEN c0 IS NOT NULL AND c2 IS NOT NULL THEN concat(c0, ':', c2) END AS v_#1
FROM source_0)
WHERE v_#1 IS NOT NULL) ON c1 = parent_key_0 AND c2 = parent_key_1;

-- quads: build the terms
SELECT concat('<urn:desk:', c0, '>') AS s, '<urn:ex:in>' AS p, concat('<urn:room:', parent_term, '>') AS o, '' AS g
FROM join_0;
