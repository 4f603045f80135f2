package io.duckula.e2e;

import static org.awaitility.Awaitility.await;

import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Shorthands for running {@code tail} in a test. */
final class Tails {
    private Tails() {}

    /** Creates a database of a unique name. */
    static String newDatabase(MysqlServer mysql) {
        String database = SharedServers.uniqueName("db");
        mysql.execute("CREATE DATABASE " + database + " CHARACTER SET utf8mb4");
        return database;
    }

    static String source(MysqlServer mysql) {
        return "mysql://root@" + mysql.address();
    }

    /** Begins a new binlog file, and returns its start. */
    static String rotate(MysqlServer mysql) {
        mysql.execute("FLUSH BINARY LOGS");
        return mysql.position().split(":")[0] + ":4";
    }

    static Path fileOf(MysqlServer mysql, String position) {
        return mysql.binlogFolder().resolve(position.split(":")[0]);
    }

    /** Removes every file but a new one. MariaDB keeps a file until its engine has flushed, so this may take a moment. */
    static void purge(MysqlServer mysql) {
        String kept = rotate(mysql).split(":")[0];
        await().atMost(TaskRig.PATIENCE).until(() -> {
            mysql.execute("PURGE BINARY LOGS TO '" + kept + "'");
            return mysql.query("SHOW BINARY LOGS").size() == 1;
        });
    }

    /** Prints all tables of a database from a server, up to now unless {@code options} say otherwise. */
    static Duckula.Result live(Duckula duckula, MysqlServer mysql, String database, String... options) {
        List<String> arguments = new ArrayList<>(List.of("--source", source(mysql)));
        arguments.addAll(List.of(options));
        if (!arguments.contains("--until")) {
            arguments.addAll(List.of("--until", "now"));
        }
        return run(duckula, database, arguments.toArray(String[]::new));
    }

    static Duckula.Result run(Duckula duckula, String database, String... options) {
        return duckula.run(Stream.concat(Stream.of("tail", "--rule", database + "`*`{}"), Stream.of(options))
                .toArray(String[]::new));
    }

    /** One column of every after image, in order. */
    static List<String> written(List<String> lines, String column) {
        return lines.stream()
                .map(FoldedTables::parse)
                .filter(change -> change.hasNonNull("after"))
                .map(change -> change.get("after").path(column).asText())
                .toList();
    }
}
