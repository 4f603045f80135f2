package io.duckula.bench.bulk;

import io.duckula.bench.harness.Lab;
import io.duckula.bench.workload.Orders;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import java.nio.file.Path;

/** MySQL, whose tool is {@code LOAD DATA} from a file on the server. */
record MysqlTarget(MysqlServer server) implements BulkTarget {
    static MysqlTarget start() {
        MysqlServer server =
                Lab.mysqlSettings().serverId(2).option("--secure-file-priv=").start();
        Orders.recreate(server);
        return new MysqlTarget(server);
    }

    @Override
    public String middleware() {
        return "type: jdbc, url: 'jdbc:mysql://" + server.address() + "/shop', user: root";
    }

    @Override
    public String rule() {
        return "shop`orders`{}";
    }

    @Override
    public ProcessBuilder export(Path file) {
        server.execute("SELECT * FROM shop.orders INTO OUTFILE '" + file + "'");
        return new ProcessBuilder(
                server.client().toString(),
                "--no-defaults",
                "--host=" + Ports.HOST,
                "--port=" + server.port(),
                "--user=root",
                "--execute=LOAD DATA INFILE '" + file + "' INTO TABLE shop.orders");
    }

    @Override
    public void empty() {
        server.execute("TRUNCATE shop.orders", "RESET BINARY LOGS AND GTIDS");
    }

    @Override
    public void close() {
        server.close();
    }
}
