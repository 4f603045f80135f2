package io.duckula.client;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.duckula.client.protobuf.Duckula2.ColumnType;
import io.duckula.client.protobuf.Duckula2.OptType;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the protobuf dialects have in common. */
final class ProtobufParts {
    private ProtobufParts() {}

    static <T> T parse(Parser<T> parser, byte[] value) {
        try {
            return parser.parseFrom(value);
        } catch (InvalidProtocolBufferException e) {
            throw new MalformedMessageException("The message is not in this protobuf dialect: " + e.getMessage(), e);
        }
    }

    /** Protobuf takes nearly any bytes for a message, so a wrong dialect mostly shows as parts that do not fit. */
    static MalformedMessageException misfit(String detail) {
        return new MalformedMessageException("The message is not in this protobuf dialect: " + detail + ".");
    }

    static Event.Operation operation(OptType type) {
        return switch (type) {
            case insert -> Event.Operation.INSERT;
            case delete -> Event.Operation.DELETE;
            case update -> Event.Operation.UPDATE;
            case UNRECOGNIZED -> throw misfit("its operation is unknown");
        };
    }

    static Instant commitTime(long time, TimeUnit unit) {
        return Instant.ofEpochMilli(unit.toMillis(time));
    }

    /** The transaction's own GTID, without the sets of other servers that may follow it. */
    static String ownGtid(String gtid) {
        int comma = gtid.indexOf(',');
        return comma < 0 ? gtid : gtid.substring(0, comma);
    }

    /** A list that the caller may change. */
    static List<EventColumn> columns(List<String> names, List<Integer> codes) {
        if (names.size() != codes.size()) {
            throw misfit("it has " + names.size() + " column names but " + codes.size() + " types");
        }
        List<EventColumn> columns = new ArrayList<>(names.size());
        for (int i = 0; i < names.size(); i++) {
            columns.add(new EventColumn(names.get(i), type(codes.get(i)), false, codes.get(i)));
        }
        return columns;
    }

    private static SqlType type(int code) {
        return switch (Objects.requireNonNullElse(ColumnType.forNumber(code), ColumnType.UNRECOGNIZED)) {
            case TINY -> SqlType.TINYINT;
            case SHORT -> SqlType.SMALLINT;
            case INT24 -> SqlType.MEDIUMINT;
            case LONG -> SqlType.INT;
            case LONGLONG -> SqlType.BIGINT;
            case DECIMAL, NEWDECIMAL -> SqlType.DECIMAL;
            case FLOAT -> SqlType.FLOAT;
            case DOUBLE -> SqlType.DOUBLE;
            case BIT -> SqlType.BIT;
            case YEAR -> SqlType.YEAR;
            case DATE, NEWDATE -> SqlType.DATE;
            case TIME, TIME2 -> SqlType.TIME;
            case DATETIME, DATETIME2 -> SqlType.DATETIME;
            case TIMESTAMP, TIMESTAMP2 -> SqlType.TIMESTAMP;
            case STRING, ENUM, SET -> SqlType.CHAR;
            case VARCHAR, VAR_STRING -> SqlType.VARCHAR;
            case TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB -> SqlType.BLOB;
            case JSON -> SqlType.JSON;
            case GEOMETRY -> SqlType.GEOMETRY;
            case NULL, UNRECOGNIZED -> SqlType.UNKNOWN;
        };
    }

    static EventColumn columnAt(List<EventColumn> columns, int position) {
        if (position < 0 || position >= columns.size()) {
            throw misfit("it refers to column " + position + " of " + columns.size());
        }
        return columns.get(position);
    }

    static EventTable table(String database, String name, List<EventColumn> columns, List<Integer> key, ZoneId zone) {
        if (name.isEmpty() || columns.isEmpty()) {
            throw misfit("it names no table or no column");
        }
        List<String> keyNames =
                key.stream().map(position -> columnAt(columns, position).name()).toList();
        return new EventTable(database, name, columns, keyNames, zone);
    }

    /** A column that has no entry is NULL, unless its position is among the absent ones. */
    static EventRow row(EventTable table, Map<String, String> entries, List<Integer> absent) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (EventColumn column : table.columns()) {
            values.put(column.name(), entries.get(column.name()));
        }
        if (!values.keySet().containsAll(entries.keySet())) {
            throw misfit("a row has a value for a column that the message does not list");
        }
        for (int position : absent) {
            values.remove(columnAt(table.columns(), position).name());
        }
        return new EventRow(table, values);
    }
}
