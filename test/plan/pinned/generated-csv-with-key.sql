-- rows_0: convert values
SELECT CASE WHEN v_#1 IS NOT NULL THEN concat('<http://example.com/shop/Item%20No=', v_#1, '>') WHEN v_#2 IS NOT NULL THEN concat('_:r#3_', v_#2) END AS v_#4, c0, c1, c2
FROM (SELECT c0, c1, c2, v_#1, CASE WHEN v_#5 THEN v_#6 END AS v_#2
FROM (SELECT c0, c1, c2, v_#1, true AND NOT (v_#1 IS NOT NULL) AND true AS v_#5, CAST(v_#7 AS VARCHAR) AS v_#6
FROM (SELECT c0, c1, c2, CASE WHEN strlen(c0) = length(c0) THEN url_encode(c0) WHEN NOT NOT regexp_full_match(c0, '[A-Za-z0-9._~\-\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}\x{30000}-\x{3FFFD}\x{40000}-\x{4FFFD}\x{50000}-\x{5FFFD}\x{60000}-\x{6FFFD}\x{70000}-\x{7FFFD}\x{80000}-\x{8FFFD}\x{90000}-\x{9FFFD}\x{a0000}-\x{aFFFD}\x{b0000}-\x{bFFFD}\x{c0000}-\x{cFFFD}\x{d0000}-\x{dFFFD}\x{E1000}-\x{EFFFD} ]*') THEN replace(c0, ' ', '%20') WHEN NOT NOT regexp_full_match(c0, '[\x00-\x7F\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}\x{30000}-\x{3FFFD}\x{40000}-\x{4FFFD}\x{50000}-\x{5FFFD}\x{60000}-\x{6FFFD}\x{70000}-\x{7FFFD}\x{80000}-\x{8FFFD}\x{90000}-\x{9FFFD}\x{a0000}-\x{aFFFD}\x{b0000}-\x{bFFFD}\x{c0000}-\x{cFFFD}\x{d0000}-\x{dFFFD}\x{E1000}-\x{EFFFD}]*') THEN url_decode(regexp_replace(url_encode(c0), '%([0-7])', '%25\1', 'g')) WHEN c0 IS NOT NULL THEN array_to_string(list_transform(regexp_extract_all(c0, '(?s).', 0), lambda xf3facd1f: CASE WHEN regexp_full_match(xf3facd1f, '[\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}\x{30000}-\x{3FFFD}\x{40000}-\x{4FFFD}\x{50000}-\x{5FFFD}\x{60000}-\x{6FFFD}\x{70000}-\x{7FFFD}\x{80000}-\x{8FFFD}\x{90000}-\x{9FFFD}\x{a0000}-\x{aFFFD}\x{b0000}-\x{bFFFD}\x{c0000}-\x{cFFFD}\x{d0000}-\x{dFFFD}\x{E1000}-\x{EFFFD}]') THEN xf3facd1f ELSE url_encode(xf3facd1f) END), '') END AS v_#1, (rowid + 1) AS v_#7
FROM source_0)));

-- quads: build the terms
SELECT *
FROM (SELECT v_#4 AS s, unnest(['<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>', '<http://example.com/shop#a%22%7D%7Bb>', '<http://example.com/shop#Item%20No>', '<http://example.com/shop#_ROW_NUMBER_>']) AS p, unnest(['<urn:Item>', concat('"', c1, '"'), CASE WHEN c0 IS NOT NULL THEN concat('"', c0, '"') END, CASE WHEN c2 IS NOT NULL THEN concat('"', c2, '"') END]) AS o, '' AS g
FROM rows_0)
WHERE o IS NOT NULL;
