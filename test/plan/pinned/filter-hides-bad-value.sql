-- rows_0: convert values
SELECT c0, v_#1, CASE WHEN v_#2 THEN 1 END AS v_#3, ((v_#2) AND (CASE WHEN v_#1 IS NULL AND c1 IS NOT NULL THEN true END)) AS faulty
FROM (SELECT c0, c1, CASE WHEN CAST(try_cast(c1 AS BIGINT) AS VARCHAR) = c1 THEN c1 ELSE CASE WHEN c1 IS NOT NULL THEN coalesce(list_transform([CASE WHEN regexp_full_match(c1, ' *-?\d{1,18}(?:[.]00?)? *') THEN CAST(try_cast(split_part(c1, '.', 1) AS BIGINT) AS VARCHAR) END], lambda x61e2ca0f: CASE WHEN CAST(try_cast(x61e2ca0f AS BIGINT) AS VARCHAR) = x61e2ca0f THEN x61e2ca0f END)[1], list_transform([CASE WHEN regexp_full_match(c1, '[ \t\r\n\x{A0}\x{202F}]*(?:[+\x{2212}-]?(?:(?:\d+(?:\.\d*)?|[.]\d+)(?:[eE][+-]?\d+)?|[1-9]\d{0,2}(?:(?:[,]\d{3}){1,20}|(?:[ \x{A0}\x{202F}]\d{3}){1,20}|(?:[''\x{2019}]\d{3}){1,20})(?:\.\d*)?)|\((?:(?:\d+(?:\.\d*)?|[.]\d+)(?:[eE][+-]?\d+)?|[1-9]\d{0,2}(?:(?:[,]\d{3}){1,20}|(?:[ \x{A0}\x{202F}]\d{3}){1,20}|(?:[''\x{2019}]\d{3}){1,20})(?:\.\d*)?)\)|(?:(?:\d+(?:\.\d*)?|[.]\d+)(?:[eE][+-]?\d+)?|[1-9]\d{0,2}(?:(?:[,]\d{3}){1,20}|(?:[ \x{A0}\x{202F}]\d{3}){1,20}|(?:[''\x{2019}]\d{3}){1,20})(?:\.\d*)?)[\x{2212}-])[ \t\r\n\x{A0}\x{202F}]*') THEN list_transform([regexp_replace(translate(regexp_replace(c1, '[, \x{A0}\x{202F}''\x{2019})]|[ \t\r\n\x{A0}\x{202F}]', '', 'g'), ',−(', '.--'), '\A(.*)-\z', '-\1', 'g')], lambda x8d84cf25: CASE WHEN regexp_full_match(x8d84cf25, '[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,3})?') THEN list_transform([trim(LEADING '+-' FROM split_part(upper(x8d84cf25), 'E', 1))], lambda x700638f9: list_transform([CASE WHEN x8d84cf25 LIKE '-%' THEN '-' ELSE '' END || list_transform([replace(x700638f9, '.', '')], lambda xeef43e69: list_transform([CAST(length(split_part(x700638f9, '.', 1)) + coalesce(try_cast(split_part(upper(x8d84cf25), 'E', 2) AS INT), 0) AS INT)], lambda xd260eb03: CASE WHEN xd260eb03 <= 0 THEN '.' || repeat('0', CAST(greatest(-xd260eb03, 0) AS INT)) || xeef43e69 ELSE left(xeef43e69, xd260eb03) || repeat('0', CAST(greatest(xd260eb03 - length(xeef43e69), 0) AS INT)) || '.' || substr(xeef43e69, xd260eb03 + 1) END)[1])[1]], lambda x7de526ae: list_transform([trim(LEADING '+-0' FROM CASE WHEN contains(x7de526ae, '.') THEN trim(TRAILING '.' FROM trim(TRAILING '0' FROM x7de526ae)) ELSE x7de526ae END)], lambda x0d02aaf5: CASE WHEN x0d02aaf5 = '' THEN '0' WHEN x0d02aaf5 LIKE '.%' THEN CASE WHEN x7de526ae LIKE '-%' THEN '-' ELSE '' END || '0' || x0d02aaf5 ELSE CASE WHEN x7de526ae LIKE '-%' THEN '-' ELSE '' END || x0d02aaf5 END)[1])[1])[1] END)[1] END], lambda x510d7d52: CASE WHEN regexp_full_match(x510d7d52, '[+-]?\d+') THEN list_transform([trim(LEADING '+-0' FROM CASE WHEN contains(x510d7d52, '.') THEN trim(TRAILING '.' FROM trim(TRAILING '0' FROM x510d7d52)) ELSE x510d7d52 END)], lambda x9fb9be11: CASE WHEN x9fb9be11 = '' THEN '0' WHEN x9fb9be11 LIKE '.%' THEN CASE WHEN x510d7d52 LIKE '-%' THEN '-' ELSE '' END || '0' || x9fb9be11 ELSE CASE WHEN x510d7d52 LIKE '-%' THEN '-' ELSE '' END || x9fb9be11 END)[1] END)[1]) END END AS v_#1, c1 != 'n/a' AS v_#2
FROM source_0);

-- distinct_0: drop repeated quads
SELECT DISTINCT 1 AS one
FROM rows_0
WHERE v_#3 IS NOT NULL;

-- quads: build the terms
SELECT *
FROM (SELECT concat('<urn:x:', c0, '>') AS s, '<urn:x:n>' AS p, CASE WHEN ((v_#1 IS NOT NULL) AND (v_#3 IS NOT NULL)) THEN concat('"', v_#1, '"^^<http://www.w3.org/2001/XMLSchema#integer>') END AS o, '' AS g
FROM rows_0)
WHERE o IS NOT NULL
UNION ALL
SELECT '<urn:x:list>' AS s, '<urn:x:has>' AS p, '<urn:x:rows>' AS o, '' AS g
FROM distinct_0;
