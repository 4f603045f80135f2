package io.duckula.bench;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;

/** The table that every workload writes, and seeded statements for it. */
final class Orders {
    static final String DATABASE = "shop";
    static final String TABLE = "orders";
    static final String[] RECREATE = {"DROP DATABASE IF EXISTS shop", "CREATE DATABASE shop CHARACTER SET utf8mb4", """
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

    String insert(long firstId, int count) {
        StringJoiner rows = new StringJoiner(",", "INSERT INTO shop.orders VALUES ", "");
        for (long id = firstId; id < firstId + count; id++) {
            rows.add(row(id));
        }
        return rows.toString();
    }

    /** Changes three columns. */
    String update(long firstId, int count) {
        return "UPDATE shop.orders SET status = 'paid', amount = amount + 1.25, updated_at = updated_at + INTERVAL 1 HOUR"
                + where(firstId, count);
    }

    String delete(long firstId, int count) {
        return "DELETE FROM shop.orders" + where(firstId, count);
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
