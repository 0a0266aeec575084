-- rows_0: convert values
SELECT c0, c1, CASE WHEN v_#1 THEN v_#2 END AS v_#3, c2
FROM (SELECT c0, c1, c2, v_#1, CASE WHEN v_#4 THEN v_#5 END AS v_#2
FROM (SELECT c0, c1, c2, v_#1, v_#4, CAST(v_#6 AS VARCHAR) AS v_#5
FROM (SELECT c0, c1, c2, (c1 IS NOT NULL) AS v_#1, (c0 IS NOT NULL) AS v_#4, (rowid + 1) AS v_#6
FROM source_0)));

-- quads: build the terms
SELECT *
FROM (SELECT unnest([concat('<urn:', c0, '>'), concat('_:r#7_', v_#3), concat('_:r#7_', v_#3), concat('_:r#7_', v_#3), concat('_:r#7_', v_#3), concat('_:r#7_', v_#3), concat('_:r#7_', v_#3)]) AS s, unnest(['<urn:knows>', '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>', '<http://www.w3.org/1999/02/22-rdf-syntax-ns#subject>', '<http://www.w3.org/1999/02/22-rdf-syntax-ns#predicate>', '<urn:since>', '<urn:source>', '<http://www.w3.org/1999/02/22-rdf-syntax-ns#object>']) AS p, unnest([CASE WHEN c1 IS NOT NULL THEN concat('<urn:', c1, '>') END, CASE WHEN v_#3 IS NOT NULL THEN '<http://www.w3.org/1999/02/22-rdf-syntax-ns#Statement>' END, CASE WHEN v_#3 IS NOT NULL THEN concat('<urn:', c0, '>') END, CASE WHEN v_#3 IS NOT NULL THEN '<urn:knows>' END, CASE WHEN v_#3 IS NOT NULL THEN concat('"', c2, '"^^<http://www.w3.org/2001/XMLSchema#gYear>') END, CASE WHEN v_#3 IS NOT NULL THEN '<urn:survey>' END, CASE WHEN ((v_#3 IS NOT NULL) AND (c1 IS NOT NULL)) THEN concat('<urn:', c1, '>') END]) AS o, '' AS g
FROM rows_0)
WHERE o IS NOT NULL;
