-- quads: build the terms
SELECT concat('_:r#1_', v_#2) AS s, unnest(['<virtual://data#a>', '<virtual://data#row>']) AS p, unnest([concat('"', c0, '"'), concat('"', c1, '"')]) AS o, '' AS g
FROM (SELECT c0, c1, CAST(v_#3 AS VARCHAR) AS v_#2
FROM (SELECT c0, c1, (rowid + 1) AS v_#3
FROM source_0));
