-- Products with tags, related ids and a small vector: about 17 elements a row.
CREATE TABLE arrays (id bigint PRIMARY KEY, name text, related int[], tags text[], vector float8[]);
INSERT INTO arrays
SELECT n, 'product ' || n,
       (ARRAY[h % 90001, h % 90007, h % 90011, h % 90017, h % 90019, h % 90023, h % 90031, h % 90053, h % 90059, h % 90067])[1:h % 11],
       (ARRAY['tag' || h % 97, 'colour ' || h % 13, 'size' || h % 7, 'brand' || h % 1009])[1:1 + h / 11 % 4],
       ARRAY[h % 1000 / 7.0, h % 1001 / 7.0, h % 1003 / 7.0, h % 1007 / 7.0, h % 1009 / 7.0, h % 1013 / 7.0, h % 1019 / 7.0, h % 1021 / 7.0]
FROM generate_series(1::bigint, :rows) n, LATERAL (SELECT n * 2654435761 % 4294967291 AS h) hash;
VACUUM (FREEZE, ANALYZE) arrays;
