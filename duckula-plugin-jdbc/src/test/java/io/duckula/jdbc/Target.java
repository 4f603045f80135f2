package io.duckula.jdbc;

import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.PostgresServer;
import io.duckula.sandbox.Server;
import io.duckula.sandbox.testing.SharedServers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A server under test, with a schema that no other test has. */
record Target(Server server, String url, String user, String schema) {
    static Target of(MysqlServer server) {
        return new Target(server, "jdbc:mariadb://" + server.address() + "/", "root", SharedServers.uniqueName("db"));
    }

    static Target of(PostgresServer postgres) {
        return new Target(postgres, postgres.url(), "postgres", SharedServers.uniqueName("db"));
    }

    Options options(String... pairs) {
        Map<String, String> options = new HashMap<>(Map.of("url", url.replace("mariadb", "mysql"), "user", user));
        for (int i = 0; i < pairs.length; i += 2) {
            options.put(pairs[i], pairs[i + 1]);
        }
        return Options.of(options);
    }

    Rule rule() {
        return Rule.of(Map.of("dbtb", schema + ".*"));
    }

    /** Runs a statement in which {@code ~} is the schema, and returns its rows without their NULLs. */
    List<Map<String, String>> run(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url, user, "");
                java.sql.Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA IF NOT EXISTS " + schema);
            statement.execute(sql.replace("~", schema));
            List<Map<String, String>> rows = new ArrayList<>();
            ResultSet result = statement.getResultSet();
            while (result != null && result.next()) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    if (result.getString(column) != null) {
                        row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
                    }
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** Each row of a query, with bars between its values. */
    List<String> lines(String query) throws SQLException {
        return run(query).stream().map(row -> String.join("|", row.values())).toList();
    }
}
