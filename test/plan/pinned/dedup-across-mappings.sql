-- distinct_0: drop repeated quads
SELECT s, o, min(run) AS run
FROM (SELECT concat('<urn:x:', c0, '>') AS s, CASE WHEN ((contains(c1, '\')) OR (contains(c1, '"')) OR (contains(c1, e'\n')) OR (contains(c1, e'\r'))) THEN replace(replace(replace(replace(c1, '\', '\\'), '"', '\"'), e'\n', '\n'), e'\r', '\r') ELSE c1 END AS o, 0 AS run
FROM source_0
WHERE ((c0 IS NOT NULL) AND (c1 IS NOT NULL))
UNION ALL
SELECT concat('<urn:x:a', c0, '>') AS s, CASE WHEN ((contains(c1, '\')) OR (contains(c1, '"')) OR (contains(c1, e'\n')) OR (contains(c1, e'\r'))) THEN replace(replace(replace(replace(c1, '\', '\\'), '"', '\"'), e'\n', '\n'), e'\r', '\r') ELSE c1 END AS o, 1 AS run
FROM source_0
WHERE ((c0 IS NOT NULL) AND (c1 IS NOT NULL)))
GROUP BY s, o;

-- quads: build the terms
SELECT s AS s, '<urn:x:name>' AS p, concat('"', o, '"') AS o, '' AS g
FROM distinct_0;
