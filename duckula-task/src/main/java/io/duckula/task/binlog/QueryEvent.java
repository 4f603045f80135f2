package io.duckula.task.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.task.connection.ServerVersion;
import io.duckula.task.ddl.DdlSession;
import io.duckula.task.ddl.Statement;
import io.duckula.task.rows.Zlib;
import io.duckula.task.value.MysqlCharsets;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decodes a logged statement, together with the session settings under which it must be read. */
final class QueryEvent {
    private static final byte[] BEGIN = "BEGIN".getBytes(StandardCharsets.US_ASCII);
    private static final int DATABASE_LENGTH_OFFSET = 8;
    private static final int ERROR_CODE_OFFSET = 9;
    private static final int VARIABLES_LENGTH_OFFSET = 11;
    private static final int FIXED_BYTES = 13;
    private static final int LOAD_QUERY_EXTRA_BYTES = 13;

    private static final int FLAGS = 0;
    private static final int SQL_MODE = 1;
    private static final int CHARSETS = 4;
    private static final int INVOKER = 11;
    private static final int UPDATED_DATABASES = 12;
    private static final int EXPLICIT_DEFAULTS_FOR_TIMESTAMP = 16;
    private static final int DDL_XID = 17;
    private static final int MARIA_ALTER_PHASE = 130;

    private static final int USES_TEMPORARY_TABLE_FLAG = 4;
    private static final int ATOMIC_DDL_SINCE = 80_011;
    private static final int TOO_MANY_DATABASES = 254;
    private static final int MARIA_EXPLICIT_DEFAULTS_FLAG = 1 << 24;
    private static final int MARIA_EXPLICIT_DEFAULTS_SINCE = 100_517;
    private static final int MARIA_ALTER_STARTED_OR_ROLLED_BACK = 2 | 8;

    private final ServerVersion version;
    private final List<String> databases = new ArrayList<>();
    private long sqlMode;
    private String clientCharset = "utf8mb4";
    private String serverCharset = "";
    private @Nullable Boolean explicitDefaults;
    private boolean takesEffect = true;
    private boolean mayHaveXid;

    private QueryEvent(ServerVersion version) {
        this.version = version;
    }

    /** Recognises the commonest statement without decoding anything. */
    static boolean isBegin(Event event) {
        ByteBuffer body = event.body();
        int sqlStart = event.bodyStart()
                + FIXED_BYTES
                + (body.getShort(event.bodyStart() + VARIABLES_LENGTH_OFFSET) & 0xffff)
                + (body.get(event.bodyStart() + DATABASE_LENGTH_OFFSET) & 0xff)
                + 1;
        return event.type == EventTypes.QUERY
                && event.end - sqlStart == BEGIN.length
                && Arrays.equals(event.data, sqlStart, event.end, BEGIN, 0, BEGIN.length);
    }

    /** The statement; null for the copies that MariaDB logs when a two-phase ALTER starts or is rolled back. */
    static @Nullable Statement parse(Event event, ServerVersion version) {
        ByteBuffer body = event.body().slice().order(ByteOrder.LITTLE_ENDIAN);
        byte[] database = new byte[body.get(DATABASE_LENGTH_OFFSET) & 0xff];
        int variablesLength = body.getShort(VARIABLES_LENGTH_OFFSET) & 0xffff;
        int variablesStart = FIXED_BYTES + (event.type == EventTypes.EXECUTE_LOAD_QUERY ? LOAD_QUERY_EXTRA_BYTES : 0);
        QueryEvent query = new QueryEvent(version);
        query.readVariables(body.slice(variablesStart, variablesLength).order(ByteOrder.LITTLE_ENDIAN));
        body.position(variablesStart + variablesLength).get(database).get();
        byte[] sql = new byte[body.remaining()];
        body.get(sql);
        if (event.type == EventTypes.MARIA_COMPRESSED_QUERY) {
            sql = Zlib.inflate(sql);
        }
        DdlSession session = new DdlSession(
                new String(database, UTF_8),
                query.sqlMode,
                query.clientCharset,
                query.serverCharset,
                version.number(),
                version.mariaDb(),
                query.explicitDefaults,
                (event.flags & USES_TEMPORARY_TABLE_FLAG) != 0,
                version.isMysqlSince(ATOMIC_DDL_SINCE) && !query.mayHaveXid);
        Statement statement =
                query.takesEffect ? Statement.parse(sql, session, body.getShort(ERROR_CODE_OFFSET) & 0xffff) : null;
        return statement instanceof Statement.Write write ? write.using(query.databases) : statement;
    }

    /** The variables have no lengths, so reading ends at an unknown one; servers write new ones last. */
    private void readVariables(ByteBuffer variables) {
        while (variables.hasRemaining()) {
            int code = variables.get() & 0xff;
            switch (code) {
                case FLAGS -> readFlags(variables.getInt());
                case SQL_MODE -> sqlMode = variables.getLong();
                case CHARSETS -> {
                    clientCharset = charset(variables.getShort(), clientCharset);
                    variables.getShort();
                    serverCharset = charset(variables.getShort(), serverCharset);
                }
                case UPDATED_DATABASES -> readDatabases(variables);
                case EXPLICIT_DEFAULTS_FOR_TIMESTAMP -> explicitDefaults = variables.get() != 0;
                case DDL_XID -> {
                    variables.getLong();
                    mayHaveXid = true;
                }
                case MARIA_ALTER_PHASE -> {
                    takesEffect = (variables.get() & MARIA_ALTER_STARTED_OR_ROLLED_BACK) == 0;
                    return;
                }
                default -> {
                    if (!skip(code, variables)) {
                        mayHaveXid = true;
                        return;
                    }
                }
            }
        }
    }

    private void readDatabases(ByteBuffer variables) {
        int count = variables.get() & 0xff;
        while (count != TOO_MANY_DATABASES && databases.size() < count) {
            ByteArrayOutputStream name = new ByteArrayOutputStream();
            for (byte next = variables.get(); next != 0; next = variables.get()) {
                name.write(next);
            }
            databases.add(name.toString(UTF_8));
        }
    }

    private void readFlags(int flags) {
        if (version.mariaDb() && version.number() >= MARIA_EXPLICIT_DEFAULTS_SINCE) {
            explicitDefaults = (flags & MARIA_EXPLICIT_DEFAULTS_FLAG) != 0;
        }
    }

    private static String charset(short collationId, String otherwise) {
        return Objects.requireNonNullElse(MysqlCharsets.ofCollationId(collationId & 0xffff), otherwise);
    }

    private static boolean skip(int code, ByteBuffer variables) {
        int length = switch (code) {
            case 19, 20 -> 1;
            case 7, 8, 18 -> 2;
            case 13, 128 -> 3;
            case 3, 10 -> 4;
            case 9, 129 -> 8;
            case 5, 6 -> variables.get() & 0xff;
            case 2 -> (variables.get() & 0xff) + 1;
            case INVOKER -> {
                int userLength = variables.get() & 0xff;
                yield variables.position(variables.position() + userLength).get() & 0xff;
            }

            default -> -1;
        };
        variables.position(variables.position() + Math.max(0, length));
        return length >= 0;
    }
}
