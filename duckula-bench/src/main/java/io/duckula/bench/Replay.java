package io.duckula.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.sandbox.MysqlServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Folds a contender's JSON lines into a table and compares it with MySQL's, so that no speed is bought with wrong rows. */
final class Replay {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A hash of each row by its id, which keeps a full-sized table small. */
    private final Map<Long, Integer> rows = new HashMap<>();

    /** Runs the contender once, untimed, and fails unless its output rebuilds the table. */
    static void check(Contender contender, Backlog backlog, MysqlServer mysql)
            throws IOException, SQLException, InterruptedException {
        Replay replay = new Replay();
        Process process = contender.start(backlog);
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            process.getOutputStream().close();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                replay.apply(line);
            }
            contender.awaitSuccess(process);
        } finally {
            process.destroyForcibly();
        }
        if (!replay.equalsTable(mysql)) {
            throw new IOException("The output of " + contender.name() + " does not rebuild the table.");
        }
    }

    void apply(String line) throws IOException {
        JsonNode change = JSON.readTree(line);
        JsonNode before = change.path("before");
        if (before.isObject() && !Objects.equals(rows.remove(before.path("id").asLong()), hash(before))) {
            throw new IOException("A row's old image is not what earlier lines left: " + line);
        }
        JsonNode after = change.path("after");
        if (after.isObject() && rows.put(after.path("id").asLong(), hash(after)) != null) {
            throw new IOException("A row was written twice: " + line);
        }
    }

    boolean equalsTable(MysqlServer mysql) throws SQLException {
        Map<Long, Integer> stored = new HashMap<>();
        try (Connection connection = mysql.connect();
                Statement statement = connection.createStatement()) {
            statement.setFetchSize(1_000);
            // The casts make the server, not the driver, print the times.
            ResultSet result = statement.executeQuery("""
                    SELECT id, user_id, order_no, quantity, amount, status, buyer, address, attrs, remark,
                      CAST(created_at AS CHAR) AS created_at, CAST(updated_at AS CHAR) AS updated_at FROM shop.orders
                    """);
            while (result.next()) {
                Map<String, @Nullable String> row = new HashMap<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
                }
                stored.put(result.getLong("id"), hash(row));
            }
        }
        return stored.equals(rows);
    }

    private static int hash(JsonNode image) {
        Map<String, @Nullable String> row = new HashMap<>();
        image.properties()
                .forEach(member -> row.put(member.getKey(), member.getValue().asText(null)));
        return hash(row);
    }

    /** Readers differ in how they space a JSON column, and are not faulted for it. */
    private static int hash(Map<String, @Nullable String> row) {
        row.computeIfPresent("attrs", (column, json) -> json.replace(" ", ""));
        return new TreeMap<>(row).toString().hashCode();
    }
}
