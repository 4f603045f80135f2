-- One transaction of 70,000 row changes over many row events, touching the same keys again and again;
-- a reader that is stopped inside it must neither skip the rest nor reorder it.
CREATE TABLE digits (d INT PRIMARY KEY);
INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE bulk (id INT PRIMARY KEY, rev INT, pad VARCHAR(200));
BEGIN;
INSERT INTO bulk SELECT a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d, 1, REPEAT('x', 200)
  FROM digits a, digits b, digits c, digits e, digits f WHERE f.d < 3;
UPDATE bulk SET rev = 2, pad = LEFT(SHA2(id, 256), 32);
DELETE FROM bulk WHERE id % 4 = 0;
INSERT INTO bulk SELECT id - 1, 3, 'back again' FROM bulk WHERE id % 12 = 1;
COMMIT;
UPDATE bulk SET rev = 4 WHERE id = 29999;
