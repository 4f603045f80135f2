package io.duckula.task.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.net.Address;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.source.catalog.TableName;
import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.schema.CatalogReader;
import io.duckula.task.schema.TableSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A server of a test class's own, since these tests change global settings, with one database to work in. */
final class Workbench implements AutoCloseable {
    private static final int HEADER_SIZE = 19;
    private static final int CHECKSUM_SIZE = 4;
    private static final int TABLE_MAP = 19;

    private final MysqlServer server = MysqlServer.start();

    Workbench() {
        server.execute("CREATE DATABASE bench");
    }

    MysqlBuild build() {
        return server.build();
    }

    boolean isMariaDb() {
        return build() == MysqlBuild.MARIADB;
    }

    /** The values of binlog_row_metadata; MySQL 5.7 behaves as the first of MariaDB's. */
    List<String> metadataLevels() {
        return switch (build()) {
            case MYSQL_5_7 -> List.of("NO_LOG");
            case MARIADB -> List.of("NO_LOG", "MINIMAL", "FULL");
            default -> List.of("MINIMAL", "FULL");
        };
    }

    void useMetadata(String level) {
        if (build() != MysqlBuild.MYSQL_5_7) {
            server.execute("SET GLOBAL binlog_row_metadata = " + level);
        }
    }

    /** Runs a script in a lax session, and returns the cells that the client printed. */
    List<List<String>> run(String script) {
        return server.runScript("bench", ("SET sql_mode = 'ALLOW_INVALID_DATES'; " + script).getBytes(UTF_8))
                .lines()
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
    }

    /** Runs a script, and returns the rows events that it wrote. */
    List<LoggedRows> record(String script) {
        server.execute("FLUSH BINARY LOGS");
        run(script);
        String position = server.position();
        try {
            return rowsEvents(
                    Files.readAllBytes(server.binlogFolder().resolve(position.substring(0, position.indexOf(':')))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<LoggedRows> rowsEvents(byte[] file) {
        List<LoggedRows> events = new ArrayList<>();
        byte[] map = {};
        for (int at = 4; at + HEADER_SIZE <= file.length; ) {
            int type = file[at + 4] & 0xFF;
            int end = at + (int) Bytes.littleEndian(file, at + 9, 4);
            byte[] body = Arrays.copyOfRange(file, at + HEADER_SIZE, end - CHECKSUM_SIZE);
            if (type == TABLE_MAP) {
                map = body;
            } else if (RowsEvent.operationOf(type) != null) {
                events.add(new LoggedRows(map, type, body, isMariaDb()));
            }
            at = end;
        }
        return events;
    }

    /** A new session as root. */
    MysqlSession session(ZoneId zone) {
        return MysqlSession.open(new ConnectionSettings(
                List.of(new Address("127.0.0.1", server.port())),
                "root",
                () -> "",
                ConnectionSettings.Tls.DISABLED,
                zone));
    }

    /** A table as the catalog has it now. */
    TableSchema schema(String table) {
        try (Connection connection = server.connect()) {
            return requireNonNull(
                    CatalogReader.read(connection, "bench"::equals).find(new TableName("bench", table)));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
