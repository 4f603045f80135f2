package io.duckula.demo;

import io.duckula.sandbox.MysqlServer;
import java.util.List;

/** Users and their addresses, and a round of changes to them. */
final class SampleData {
    private static final List<String> NAMES = List.of("张三", "李四", "Zoë", "Ana");
    private static final List<String> CITIES = List.of("杭州", "Lisbon", "Montréal");
    private static final int STEPS_PER_USER = 5;

    private final MysqlServer mysql;
    private int step;

    private SampleData(MysqlServer mysql) {
        this.mysql = mysql;
    }

    static SampleData create(MysqlServer mysql) {
        mysql.execute(
                "CREATE DATABASE IF NOT EXISTS test",
                "CREATE TABLE test.user_info (id INT PRIMARY KEY, name VARCHAR(40), age TINYINT UNSIGNED, balance DECIMAL(10,2))",
                "CREATE TABLE test.user_addr (id INT AUTO_INCREMENT PRIMARY KEY, user_id INT NOT NULL, addr VARCHAR(80), KEY (user_id))");
        return new SampleData(mysql);
    }

    /** Makes the next change. */
    void change() {
        int user = step / STEPS_PER_USER + 1;
        mysql.execute(
                switch (step++ % STEPS_PER_USER) {
                    case 0 ->
                        "INSERT IGNORE INTO test.user_info (id, name, age, balance) VALUES (%s, '%s', %s, 0)"
                                .formatted(user, NAMES.get(user % NAMES.size()), 18 + user % 50);
                    case 1, 2 ->
                        "INSERT INTO test.user_addr (user_id, addr) VALUES (%s, '%s')"
                                .formatted(user, CITIES.get(step % CITIES.size()));
                    case 3 -> "UPDATE test.user_info SET balance = balance + 12.50 WHERE id = " + user;
                    default -> "DELETE FROM test.user_addr WHERE user_id = " + user + " ORDER BY id LIMIT 1";
                });
    }
}
