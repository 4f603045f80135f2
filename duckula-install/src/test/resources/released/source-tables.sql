CREATE DATABASE released CHARACTER SET utf8mb4;
USE released;
CREATE TABLE kinds (
  id INT PRIMARY KEY, tiny TINYINT UNSIGNED, small SMALLINT, medium MEDIUMINT, big BIGINT, huge BIGINT UNSIGNED,
  padded INT(5) ZEROFILL, price DECIMAL(30,8), single FLOAT, ratio DOUBLE, flag BIT(1), bits BIT(10), yr YEAR, day DATE,
  clock TIME(3), seconds DATETIME, micros DATETIME(6), stamp TIMESTAMP(2) NULL, code CHAR(2) CHARACTER SET latin1,
  name VARCHAR(9) NOT NULL, note TEXT, fixed BINARY(2), bytes VARBINARY(9), content BLOB, state ENUM('new', 'it''s'),
  tags SET('a', 'b', 'c'), document JSON, place POINT, twice INT AS (small * 2) VIRTUAL, UNIQUE KEY short (name(3)));
CREATE TABLE `lines` (order_id INT, sku VARCHAR(9), note VARCHAR(20), PRIMARY KEY (order_id, sku));
CREATE TABLE people (id INT PRIMARY KEY, name VARCHAR(20), age VARCHAR(9));
CREATE TABLE addresses (
  id INT PRIMARY KEY, person_id INT, city VARCHAR(20),
  CONSTRAINT home FOREIGN KEY (person_id) REFERENCES people (id) ON DELETE CASCADE);
