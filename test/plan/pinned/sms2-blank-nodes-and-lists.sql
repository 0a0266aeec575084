-- quads: build the terms
SELECT unnest([concat('_:r#1_', v_#2), concat('<urn:', c0, '>'), concat('_:r#3_', v_#2), concat('_:r#3_', v_#2), concat('<urn:', c0, '>'), concat('<urn:', c0, '>'), concat('_:r#4_', v_#2)]) AS s, unnest(['<urn:x>', '<urn:at>', '<http://www.w3.org/1999/02/22-rdf-syntax-ns#first>', '<http://www.w3.org/1999/02/22-rdf-syntax-ns#rest>', '<urn:pair>', '<urn:same>', '<urn:row>']) AS p, unnest([concat('"', c1, '"'), concat('_:r#1_', v_#2), concat('"', c2, '"'), '<http://www.w3.org/1999/02/22-rdf-syntax-ns#nil>', concat('_:r#3_', v_#2), concat('_:r#4_', v_#2), concat('"', v_#5, '"^^<http://www.w3.org/2001/XMLSchema#integer>')]) AS o, '' AS g
FROM (SELECT c0, c1, c2, v_#2, CAST(v_#6 AS VARCHAR) AS v_#5
FROM (SELECT c0, c1, c2, CAST(v_#7 AS VARCHAR) AS v_#2, CAST(v_#7 AS BIGINT) AS v_#6
FROM (SELECT c0, c1, c2, (rowid + 1) AS v_#7
FROM source_0)));
