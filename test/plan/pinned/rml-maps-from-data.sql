-- rows_0: convert values
SELECT c0, CASE WHEN ((v_#1 IS NOT NULL) AND (v_#2 IS NOT NULL)) THEN concat('"', CASE WHEN ((contains(v_#1, '\')) OR (contains(v_#1, '"')) OR (contains(v_#1, e'\n')) OR (contains(v_#1, e'\r'))) THEN replace(replace(replace(replace(v_#1, '\', '\\'), '"', '\"'), e'\n', '\n'), e'\r', '\r') ELSE v_#1 END, '"@', v_#2) END AS v_#3, v_#4, v_#5, v_#2 IS NULL AND c2 IS NOT NULL AND c1 IS NOT NULL AS faulty
FROM (SELECT c0, c1, c2, v_#2, CASE WHEN NOT v_#6 THEN c3 END AS v_#4, CASE WHEN v_#6 THEN c0 END AS v_#5, CASE WHEN v_#2 IS NOT NULL THEN c1 END AS v_#1
FROM (SELECT c0, c1, c2, c3, CASE WHEN regexp_full_match(c2, '(?:[A-Za-z]{2,3}|[iIxX]-[A-Za-z0-9]{1,8})(?:-[A-Za-z0-9]{1,8}){0,32}') THEN lower(c2) END AS v_#2, c3 IN ('http://www.w3.org/ns/r2rml#defaultGraph', 'http://w3id.org/rml/defaultGraph') AS v_#6
FROM source_0));

-- quads: build the terms
SELECT *
FROM (SELECT unnest([concat('<urn:', c0, '>'), concat('<urn:', v_#5, '>')]) AS s, '<urn:label>' AS p, unnest([CASE WHEN v_#4 IS NOT NULL THEN v_#3 END, CASE WHEN v_#5 IS NOT NULL THEN v_#3 END]) AS o, unnest([concat('<', v_#4, '>'), '']) AS g
FROM rows_0)
WHERE o IS NOT NULL;
