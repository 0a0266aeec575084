-- distinct_0: drop repeated quads
SELECT DISTINCT CASE WHEN c0 IS NOT NULL AND c1 IS NOT NULL THEN concat(c0, c1) END AS v_#1
FROM source_0
WHERE ((c0 IS NOT NULL) AND (c1 IS NOT NULL));

-- quads: build the terms
SELECT concat('<urn:x:', v_#1, '>') AS s, '<urn:x:p>' AS p, '<urn:x:o>' AS o, '' AS g
FROM distinct_0;
