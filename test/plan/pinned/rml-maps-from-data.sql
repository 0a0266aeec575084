-- rows_0: convert values
SELECT c0, v_#1, v_#2, v_#3, v_#4 IS NULL AND c2 IS NOT NULL AND c1 IS NOT NULL AS faulty
FROM (SELECT *, CASE WHEN ((v_#5 IS NOT NULL) AND (v_#4 IS NOT NULL)) THEN concat('"', CASE WHEN ((contains(v_#5, '\')) OR (contains(v_#5, '"')) OR (contains(v_#5, e'\n')) OR (contains(v_#5, e'\r'))) THEN replace(replace(replace(replace(v_#5, '\', '\\'), '"', '\"'), e'\n', '\n'), e'\r', '\r') ELSE v_#5 END, '"@', v_#4) END AS v_#1
FROM (SELECT *, CASE WHEN NOT v_#6 THEN c3 END AS v_#2, CASE WHEN v_#6 THEN c0 END AS v_#3, CASE WHEN v_#4 IS NOT NULL THEN c1 END AS v_#5
FROM (SELECT *, CASE WHEN regexp_full_match(c2, '(?:[A-Za-z]{2,3}|[iIxX]-[A-Za-z0-9]{1,8})(?:-[A-Za-z0-9]{1,8}){0,32}') THEN lower(c2) END AS v_#4, c3 IN ('http://www.w3.org/ns/r2rml#defaultGraph', 'http://w3id.org/rml/defaultGraph') AS v_#6
FROM source_0) AS layer0) AS layer1) AS layer2;

-- quads: build the terms
SELECT s, p, o, g
FROM (SELECT * FROM (SELECT unnest([concat('<urn:', c0, '>'), concat('<urn:', v_#3, '>')]) AS s, '<urn:label>' AS p, unnest([CASE WHEN v_#2 IS NOT NULL THEN v_#1 END, CASE WHEN v_#3 IS NOT NULL THEN v_#1 END]) AS o, unnest([concat('<', v_#2, '>'), '']) AS g FROM rows_0) AS quads WHERE o IS NOT NULL);
