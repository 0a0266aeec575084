-- quads: build the terms
SELECT s, p, o, g
FROM (SELECT concat('_:r#1_', v_#2) AS s, unnest(['<virtual://data#a>', '<virtual://data#row>']) AS p, unnest([concat('"', c0, '"'), concat('"', c1, '"')]) AS o, '' AS g FROM (SELECT *, CAST(v_#3 AS VARCHAR) AS v_#2
FROM (SELECT *, (rowid + 1) AS v_#3
FROM source_0) AS layer0) AS layer1);
