-- distinct_0: drop repeated quads
SELECT DISTINCT substr(c0, 2) AS v_#1, substr(c1, 2) AS v_#2
FROM source_0
WHERE ((c0 IS NOT NULL) AND (c1 IS NOT NULL));

-- quads: build the terms
SELECT concat('<http://example.com/size/', v_#1, '>') AS s, '<http://example.com/comesIn>' AS p, concat('"', v_#2, '"') AS o, '' AS g
FROM distinct_0;
