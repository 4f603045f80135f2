package io.duckula.client;

import io.duckula.client.protobuf.Duckula2.ColumnType;
import io.duckula.client.protobuf.Duckula2.OptType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * What the formats have in common that describe columns by the binlog's type codes. The codes are compile-time constants,
 * so this needs no library.
 */
final class CodedParts {
    private CodedParts() {}

    /** These encodings take nearly any bytes for a message, so a wrong dialect mostly shows as parts that do not fit. */
    static MalformedMessageException misfit(String detail) {
        return new MalformedMessageException("The message is not in this dialect: " + detail + ".");
    }

    static Event.Operation operation(int code) {
        return switch (code) {
            case OptType.insert_VALUE -> Event.Operation.INSERT;
            case OptType.delete_VALUE -> Event.Operation.DELETE;
            case OptType.update_VALUE -> Event.Operation.UPDATE;
            default -> throw misfit("its operation is unknown");
        };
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
            columns.add(new PlainEventColumn(names.get(i), type(codes.get(i)), false, codes.get(i)));
        }
        return columns;
    }

    private static SqlType type(int code) {
        return switch (code) {
            case ColumnType.TINY_VALUE -> SqlType.TINYINT;
            case ColumnType.SHORT_VALUE -> SqlType.SMALLINT;
            case ColumnType.INT24_VALUE -> SqlType.MEDIUMINT;
            case ColumnType.LONG_VALUE -> SqlType.INT;
            case ColumnType.LONGLONG_VALUE -> SqlType.BIGINT;
            case ColumnType.DECIMAL_VALUE, ColumnType.NEWDECIMAL_VALUE -> SqlType.DECIMAL;
            case ColumnType.FLOAT_VALUE -> SqlType.FLOAT;
            case ColumnType.DOUBLE_VALUE -> SqlType.DOUBLE;
            case ColumnType.BIT_VALUE -> SqlType.BIT;
            case ColumnType.YEAR_VALUE -> SqlType.YEAR;
            case ColumnType.DATE_VALUE, ColumnType.NEWDATE_VALUE -> SqlType.DATE;
            case ColumnType.TIME_VALUE, ColumnType.TIME2_VALUE -> SqlType.TIME;
            case ColumnType.DATETIME_VALUE, ColumnType.DATETIME2_VALUE -> SqlType.DATETIME;
            case ColumnType.TIMESTAMP_VALUE, ColumnType.TIMESTAMP2_VALUE -> SqlType.TIMESTAMP;
            case ColumnType.STRING_VALUE, ColumnType.ENUM_VALUE, ColumnType.SET_VALUE -> SqlType.CHAR;
            case ColumnType.VARCHAR_VALUE, ColumnType.VAR_STRING_VALUE -> SqlType.VARCHAR;
            case ColumnType.TINY_BLOB_VALUE,
                    ColumnType.MEDIUM_BLOB_VALUE,
                    ColumnType.LONG_BLOB_VALUE,
                    ColumnType.BLOB_VALUE -> SqlType.BLOB;
            case ColumnType.JSON_VALUE -> SqlType.JSON;
            case ColumnType.GEOMETRY_VALUE -> SqlType.GEOMETRY;
            default -> SqlType.UNKNOWN;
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
        return new PlainEventTable(database, name, columns, keyNames, zone);
    }
}
