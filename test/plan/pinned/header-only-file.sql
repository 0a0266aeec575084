-- distinct_0: drop repeated quads
SELECT DISTINCT 1 AS one
FROM source_0;

-- quads: build the terms
SELECT '' AS s, '' AS p, '' AS o, '' AS g
WHERE false;
