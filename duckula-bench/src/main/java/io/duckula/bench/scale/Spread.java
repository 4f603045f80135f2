package io.duckula.bench.scale;

import io.duckula.bench.report.Figures;
import io.duckula.bench.workload.Orders;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A MySQL of its own, with a backlog of inserts that go round its tables. No two tables have the same definition, so
 * nothing that duckula shares between equal shards helps.
 */
final class Spread implements AutoCloseable {
    static final int ROWS_PER_TRANSACTION = 20;
    private static final int DISTINCT_ROWS = 5000;

    /** The end of the backlog, from a position on. */
    record Stretch(String from, String until, long rows) {}

    private final int tables;
    private final int rules;
    private final MysqlServer mysql = MysqlServer.builder(MysqlBuild.MYSQL_8_4)
            .option("--innodb-buffer-pool-size=512M")
            .option("--innodb-redo-log-capacity=512M")
            .option("--innodb-flush-log-at-trx-commit=0")
            .option("--innodb-file-per-table=0")
            .option("--sync-binlog=0")
            .option("--table-open-cache=100000")
            .option("--table-open-cache-instances=1")
            .option("--table-definition-cache=20000")
            .option("--tls-version=")
            .start();

    Spread(int tables, int rules) {
        this.tables = tables;
        this.rules = Math.min(rules, tables);
    }

    MysqlServer mysql() {
        return mysql;
    }

    /** Each rule picks its share of the tables by a pattern, and has its own topic. */
    String rules() {
        return IntStream.range(0, rules)
                .mapToObj(rule -> "shop`group%1$s_`{'topic':'group%1$s'}".formatted(rule))
                .collect(Collectors.joining("&"));
    }

    /** Writes ten times this many transactions, and returns the last tenth and the whole. */
    List<Stretch> write(int transactions) {
        Orders.fill(mysql, DISTINCT_ROWS);
        List<String> creation = new ArrayList<>(List.of("SET sql_log_bin = 0"));
        for (int table = 0; table < tables; table++) {
            creation.add("CREATE TABLE %s (key_%s BIGINT DEFAULT 0 PRIMARY KEY) SELECT * FROM shop.orders LIMIT 0"
                    .formatted(name(table), table));
        }
        creation.add("FLUSH BINARY LOGS");
        mysql.execute(creation.toArray(String[]::new));
        String start = mysql.position();
        insert(0, 9 * transactions);
        mysql.execute("FLUSH BINARY LOGS");
        String lastTenth = mysql.position();
        insert(9 * transactions, 10 * transactions);
        long rows = (long) transactions * ROWS_PER_TRANSACTION;
        return List.of(new Stretch(lastTenth, mysql.position(), rows), new Stretch(start, mysql.position(), 10 * rows));
    }

    private void insert(int firstTransaction, int end) {
        mysql.execute(
                IntStream.range(firstTransaction, end).mapToObj(this::insert).toArray(String[]::new));
    }

    private String insert(int transaction) {
        long written = (long) transaction * ROWS_PER_TRANSACTION;
        long copied = written % DISTINCT_ROWS;
        return "INSERT INTO %s SELECT id + %s, o.* FROM shop.orders o WHERE id > %s AND id <= %s"
                .formatted(name(transaction % tables), written - copied, copied, copied + ROWS_PER_TRANSACTION);
    }

    private String name(int table) {
        return "shop.group" + table % rules + "_" + table;
    }

    @Override
    public void close() {
        mysql.close();
    }

    @Override
    public String toString() {
        return tables == 1 ? "1 table" : Figures.count(tables) + " tables, " + rules + " rules";
    }
}
