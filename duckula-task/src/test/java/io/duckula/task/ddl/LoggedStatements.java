package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.sandbox.MysqlServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the query events that a server adds to its binlog, byte for byte, from the file itself. */
final class LoggedStatements {
    private static final int HEADER = 19;
    private static final int QUERY_EVENT = 2;
    private static final int THREAD_SPECIFIC = 4;
    private static final int CHECKSUM = 4;

    private final int version;
    private final boolean mariaDb;
    private final String serverCharset;
    private final Path file;
    private int offset;

    LoggedStatements(MysqlServer server, int version, boolean mariaDb) {

        this.version = version;
        this.mariaDb = mariaDb;
        this.serverCharset = server.queryString("SELECT @@character_set_server");
        server.execute("FLUSH BINARY LOGS");
        String[] position = server.position().split(":", 2);
        this.file = server.binlogFolder().resolve(position[0]);
        this.offset = Integer.parseInt(position[1]);
    }

    /** What was logged since the last call, by a session with these settings. */
    List<Statement> next(String clientCharset, @Nullable Boolean explicitDefaults) throws IOException {
        ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        List<Statement> statements = new ArrayList<>();
        while (offset + HEADER <= log.limit()) {
            int end = offset + log.getInt(offset + 9);
            if (log.get(offset + 4) == QUERY_EVENT) {
                int status = offset + HEADER + 13;
                int database = status + log.getShort(status - 2);
                int databaseLength = log.get(offset + HEADER + 8);
                // The status variables begin with four bytes of flags and then the sql_mode, each after its code.
                DdlSession session = new DdlSession(
                        new String(log.array(), database, databaseLength, UTF_8),
                        log.getLong(status + 6),
                        clientCharset,
                        serverCharset,
                        version,
                        mariaDb,
                        explicitDefaults,
                        (log.getShort(offset + 17) & THREAD_SPECIFIC) != 0,
                        false);
                statements.add(Statement.parse(
                        Arrays.copyOfRange(log.array(), database + databaseLength + 1, end - CHECKSUM),
                        session,
                        log.getShort(status - 4)));
            }
            offset = end;
        }
        return statements;
    }
}
