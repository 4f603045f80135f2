package io.duckula.bench;

import io.duckula.sandbox.MysqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A pattern of writes: a cycle of statements, repeated. */
enum Workload {
    /** Large transactions, where decoding rows is the cost. */
    A("100 rows a transaction", 1_000_000, 100) {
        @Override
        List<String> cycle(Orders orders, long firstId) {
            return List.of(
                    "BEGIN",
                    orders.insert(firstId, 60),
                    orders.update(firstId, 30),
                    orders.delete(firstId + 50, 10),
                    "COMMIT");
        }
    },

    /** Autocommit, where the events around each row are the cost. */
    B("1 row a transaction", 200_000, 10) {
        @Override
        List<String> cycle(Orders orders, long firstId) {
            List<String> statements = new ArrayList<>();
            IntStream.range(0, 6).forEach(row -> statements.add(orders.insert(firstId + row, 1)));
            IntStream.range(0, 3).forEach(row -> statements.add(orders.update(firstId + row, 1)));
            statements.add(orders.delete(firstId + 5, 1));
            return statements;
        }
    };

    private final String description;
    private final int fullSize;
    private final int changesPerCycle;

    Workload(String description, int fullSize, int changesPerCycle) {
        this.description = description;
        this.fullSize = fullSize;
        this.changesPerCycle = changesPerCycle;
    }

    /** The statements of one cycle, which may use as many ids as it makes changes. */
    abstract List<String> cycle(Orders orders, long firstId);

    String description() {
        return description;
    }

    /** Empties the table and writes this share of the full size, into a binlog file of its own. */
    Backlog write(MysqlServer mysql, double scale) throws SQLException {
        mysql.execute(Orders.RECREATE);
        mysql.execute("FLUSH BINARY LOGS");
        String from = mysql.position();
        long cycles = Math.max(1, Math.round(fullSize * scale / changesPerCycle));
        long changes = 0;
        Orders orders = new Orders();
        try (Connection connection = mysql.connect();
                Statement statement = connection.createStatement()) {
            for (long cycle = 0; cycle < cycles; cycle++) {
                for (String sql : cycle(orders, 1 + cycle * changesPerCycle)) {
                    changes += statement.executeUpdate(sql);
                }
            }
        }
        return new Backlog(mysql.port(), from, mysql.position(), changes);
    }
}
