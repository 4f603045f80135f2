package io.duckula.bench.workload;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.PostgresServer;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;

/** The table that every workload writes, and seeded statements for it. */
public final class Orders {
    public static final List<String> COLUMNS = List.of(
            "id",
            "user_id",
            "order_no",
            "quantity",
            "amount",
            "status",
            "buyer",
            "address",
            "attrs",
            "remark",
            "created_at",
            "updated_at");
    private static final int DISTINCT_ROWS = 5_000;
    private static final String[] RECREATE = {
        "DROP DATABASE IF EXISTS shop", "CREATE DATABASE shop CHARACTER SET utf8mb4", """
        CREATE TABLE shop.orders (
          id BIGINT PRIMARY KEY, user_id BIGINT, order_no VARCHAR(32), quantity INT, amount DECIMAL(12,2),
          status ENUM('created', 'paid', 'shipped', 'done', 'cancelled'), buyer VARCHAR(64), address VARCHAR(255),
          attrs JSON, remark TEXT, created_at DATETIME(3), updated_at TIMESTAMP NULL)
        """
    };

    private static final List<String> BUYERS = List.of("王小明", "李华", "Alice Chen", "张伟 Wei", "Bob", "欧阳晓月");
    private static final List<String> STREETS =
            List.of("上海市浦东新区世纪大道", "北京市海淀区中关村大街", "深圳市南山区科技园 Keyuan Road", "杭州市西湖区文三路");
    private static final List<String> REMARKS =
            List.of("请在工作日送货 weekdays only, call first", "放在前台即可 leave at the \"front\" desk", "易碎物品，请轻拿轻放 fragile");
    private static final List<String> CHANNELS = List.of("web", "app", "store");
    private static final long FIRST_SECOND =
            Instant.parse("2024-01-01T00:00:00Z").getEpochSecond();

    private final Random random = new Random(42);
    private final String table;

    public Orders() {
        this("shop.orders");
    }

    /** For another table with the same columns. */
    public Orders(String table) {
        this.table = table;
    }

    /** Leaves the database {@code shop} with nothing but an empty {@code orders}. */
    public static void recreate(MysqlServer mysql) {
        mysql.execute(RECREATE);
    }

    /** Makes the table in PostgreSQL, with whole old rows as MySQL logs them, and with the function that the statements call. */
    public static void create(PostgresServer postgres) {
        postgres.execute(
                "CREATE SCHEMA shop",
                "CREATE TYPE status AS ENUM ('created', 'paid', 'shipped', 'done', 'cancelled')",
                """
                CREATE TABLE shop.orders (
                  id bigint PRIMARY KEY, user_id bigint, order_no varchar(32), quantity int, amount numeric(12,2), status status,
                  buyer varchar(64), address varchar(255), attrs jsonb, remark text, created_at timestamp(3), updated_at timestamp(0))
                """,
                "ALTER TABLE shop.orders REPLICA IDENTITY FULL",
                "CREATE FUNCTION from_unixtime(float8) RETURNS timestamp LANGUAGE sql RETURN to_timestamp($1) AT TIME ZONE 'UTC'");
    }

    /** Recreates the table with this many rows, which the binlog does not show. */
    public static void fill(MysqlServer mysql, long rows) {
        recreate(mysql);
        mysql.execute("SET sql_log_bin = 0", new Orders().insert(1, (int) Math.min(rows, DISTINCT_ROWS)));
        // Copying a block of rows under ever new ids is far quicker than sending each.
        for (long written = DISTINCT_ROWS; written < rows; written += DISTINCT_ROWS) {
            mysql.execute(
                    "SET sql_log_bin = 0",
                    "INSERT INTO shop.orders SELECT id + " + written + ", user_id, order_no, quantity, amount, status,"
                            + " buyer, address, attrs, remark, created_at, updated_at FROM shop.orders WHERE id <= "
                            + Math.min(DISTINCT_ROWS, rows - written));
        }
    }

    /** As {@link #fill}, with a user, two items and a tag for each order. The item whose id is twice the order's is of the product 1. */
    public static void fillWithRelations(MysqlServer mysql, long rows) {
        fill(mysql, rows);
        mysql.execute(
                "SET sql_log_bin = 0",
                "USE shop",
                "ALTER TABLE orders ADD KEY (user_id)",
                "CREATE TABLE users (id BIGINT PRIMARY KEY, name VARCHAR(64)) SELECT user_id AS id, MIN(buyer) AS name FROM orders GROUP BY user_id",
                "CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(64)) SELECT id, CONCAT('Product ', id) AS name FROM orders WHERE id <= 5000",
                "CREATE TABLE tags (id INT PRIMARY KEY, name VARCHAR(64)) SELECT id, CONCAT('Tag ', id) AS name FROM orders WHERE id <= 50",
                "CREATE TABLE items (id BIGINT PRIMARY KEY, order_id BIGINT, product_id INT, quantity INT) SELECT 2 * id + n AS id, id AS order_id, 1 + n * (1 + id % 4999) AS product_id, quantity FROM orders, (SELECT 0 AS n UNION SELECT 1) two",
                "ALTER TABLE items ADD KEY (order_id), ADD KEY (product_id)",
                "CREATE TABLE order_tags (order_id BIGINT, tag_id INT, PRIMARY KEY (order_id, tag_id)) SELECT id AS order_id, 1 + id % 50 AS tag_id FROM orders",
                "ALTER TABLE order_tags ADD KEY (tag_id)");
    }

    public String insert(long firstId, int count) {
        StringJoiner rows = new StringJoiner(",", "INSERT INTO " + table + " VALUES ", "");
        for (long id = firstId; id < firstId + count; id++) {
            rows.add(row(id));
        }
        return rows.toString();
    }

    /** Changes three columns. */
    public String update(long firstId, int count) {
        return "UPDATE " + table
                + " SET status = 'paid', amount = amount + 1.25, updated_at = updated_at + INTERVAL '1' HOUR"
                + where(firstId, count);
    }

    public String delete(long firstId, int count) {
        return "DELETE FROM " + table + where(firstId, count);
    }

    private static String where(long firstId, int count) {
        return " WHERE id BETWEEN " + firstId + " AND " + (firstId + count - 1);
    }

    private String row(long id) {
        return String.format(
                Locale.ROOT,
                "(%d, %d, 'NO%018d', %d, %d.%02d, 'created', '%s', '%s %d号 Room %d',"
                        + " '{\"channel\": \"%s\", \"coupon\": %d, \"gift\": %b, \"sku\": \"SKU-%06d\"}',"
                        + " %s, FROM_UNIXTIME(%d.%03d), FROM_UNIXTIME(%d))",
                id,
                random.nextInt(1_000_000),
                id,
                1 + random.nextInt(20),
                random.nextInt(10_000),
                random.nextInt(100),
                oneOf(BUYERS),
                oneOf(STREETS),
                random.nextInt(2_000),
                random.nextInt(3_000),
                oneOf(CHANNELS),
                random.nextInt(100),
                random.nextBoolean(),
                random.nextInt(1_000_000),
                random.nextInt(5) == 0 ? "NULL" : "'" + oneOf(REMARKS) + "'",
                FIRST_SECOND + id,
                random.nextInt(1_000),
                FIRST_SECOND + id);
    }

    private String oneOf(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
