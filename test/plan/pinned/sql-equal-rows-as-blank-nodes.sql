-- quads: build the terms
SELECT *
FROM (SELECT concat('_:r#1_', v_#2) AS s, unnest(['<urn:ex:sensor>', '<urn:ex:level>']) AS p, unnest([concat('"', c0, '"'), CASE WHEN c1 IS NOT NULL THEN concat('"', c1, '"^^<http://www.w3.org/2001/XMLSchema#integer>') END]) AS o, concat('<urn:log:', c0, '>') AS g
FROM (SELECT c0, c1, md5(concat('', coalesce(md5(CAST(c1 AS VARCHAR)), '-'), coalesce(md5(CAST(c0 AS VARCHAR)), '-'))) || '-' || CAST(row_number() OVER (PARTITION BY md5(concat('', coalesce(md5(CAST(c1 AS VARCHAR)), '-'), coalesce(md5(CAST(c0 AS VARCHAR)), '-'))) ORDER BY (rowid + 1)) AS VARCHAR) AS v_#2
FROM source_0))
WHERE o IS NOT NULL;
