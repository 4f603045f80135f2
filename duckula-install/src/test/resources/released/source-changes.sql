USE released;
SET NAMES utf8mb4;
SET sql_mode = '', time_zone = '+00:00';
INSERT INTO kinds VALUES (
  1, 255, -32768, 8388607, -9223372036854775808, 18446744073709551615, 42, -12345678901234567890.45, 0.1, 1e300, 1, 513,
  2024, '1969-12-31', '-838:59:58.5', '1000-01-01 00:00:00', '9999-12-31 23:59:59.99999', '2024-10-27 01:30:00.4', 'é',
  '张"\\😀', 'a\nb\0', x'ff', '', x'008022', 'it''s', 'a,c', '{"k": [1, "é\\n"]}', POINT(1, 2), DEFAULT);
INSERT INTO kinds (id, name, day, price) VALUES (2, '', '0000-00-00', 0.0000001);
UPDATE kinds SET small = 3, day = NULL WHERE id = 2;
BEGIN;
INSERT INTO `lines` VALUES (7, 'a,b', 'first'), (7, 'c-d:e~', NULL), (8, 'f', 'gone');
UPDATE `lines` SET note = 'second' WHERE sku = 'a,b';
DELETE FROM `lines` WHERE order_id = 8;
COMMIT;
INSERT INTO people VALUES (6, 'Ada', '36'), (9, 'Noah', 'old');
INSERT INTO addresses VALUES (15, 6, '上海');
ALTER TABLE `lines` ADD amount INT;
RENAME TABLE `lines` TO old_lines;
TRUNCATE TABLE old_lines;
DROP TABLE old_lines;
