-- rows_0: convert values
SELECT c0, v_#1, c1, CASE WHEN v_#2 THEN 1 END AS v_#3
FROM (SELECT c0, c1, v_#1, CAST(v_#4 AS BIGINT) > CAST(CAST('0' AS BIGINT) AS BIGINT) AS v_#2
FROM (SELECT c0, c1, CASE WHEN strlen(c1) = length(c1) THEN url_encode(c1) WHEN NOT NOT regexp_full_match(c1, '[A-Za-z0-9._~\-\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}\x{30000}-\x{3FFFD}\x{40000}-\x{4FFFD}\x{50000}-\x{5FFFD}\x{60000}-\x{6FFFD}\x{70000}-\x{7FFFD}\x{80000}-\x{8FFFD}\x{90000}-\x{9FFFD}\x{a0000}-\x{aFFFD}\x{b0000}-\x{bFFFD}\x{c0000}-\x{cFFFD}\x{d0000}-\x{dFFFD}\x{E1000}-\x{EFFFD} ]*') THEN replace(c1, ' ', '%20') WHEN NOT NOT regexp_full_match(c1, '[\x00-\x7F\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}\x{30000}-\x{3FFFD}\x{40000}-\x{4FFFD}\x{50000}-\x{5FFFD}\x{60000}-\x{6FFFD}\x{70000}-\x{7FFFD}\x{80000}-\x{8FFFD}\x{90000}-\x{9FFFD}\x{a0000}-\x{aFFFD}\x{b0000}-\x{bFFFD}\x{c0000}-\x{cFFFD}\x{d0000}-\x{dFFFD}\x{E1000}-\x{EFFFD}]*') THEN url_decode(regexp_replace(url_encode(c1), '%([0-7])', '%25\1', 'g')) WHEN c1 IS NOT NULL THEN array_to_string(list_transform(regexp_extract_all(c1, '(?s).', 0), lambda x9084d707: CASE WHEN regexp_full_match(x9084d707, '[\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}\x{30000}-\x{3FFFD}\x{40000}-\x{4FFFD}\x{50000}-\x{5FFFD}\x{60000}-\x{6FFFD}\x{70000}-\x{7FFFD}\x{80000}-\x{8FFFD}\x{90000}-\x{9FFFD}\x{a0000}-\x{aFFFD}\x{b0000}-\x{bFFFD}\x{c0000}-\x{cFFFD}\x{d0000}-\x{dFFFD}\x{E1000}-\x{EFFFD}]') THEN x9084d707 ELSE url_encode(x9084d707) END), '') END AS v_#1, CAST(try_cast(c2 AS DECIMAL(7, 0)) AS BIGINT) AS v_#4
FROM source_0));

-- distinct_0: drop repeated quads
SELECT DISTINCT c0, v_#1
FROM rows_0
WHERE ((c0 IS NOT NULL) AND (c1 IS NOT NULL) AND (v_#3 IS NOT NULL));

-- distinct_1: drop repeated quads
SELECT DISTINCT v_#1, c1
FROM rows_0
WHERE ((c1 IS NOT NULL) AND (v_#3 IS NOT NULL));

-- quads: build the terms
SELECT concat('<urn:guest:', c0, '>') AS s, '<urn:ex:stayedIn>' AS p, concat('<urn:city:', v_#1, '>') AS o, '' AS g
FROM distinct_0
UNION ALL
SELECT concat('<urn:city:', v_#1, '>') AS s, '<urn:ex:name>' AS p, concat('"', c1, '"') AS o, '' AS g
FROM distinct_1;
