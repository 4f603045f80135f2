package io.duckula.serializer.json;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The Kafka Connect schemas of one table's messages. Only key columns are required, because a change may lack any other.
 */
final class ConnectSchema {
    private static final String SOURCE = struct(
            "io.debezium.connector.mysql.Source",
            false,
            Stream.of(
                            fields("string", false, "version", "connector", "name", "db", "file"),
                            fields("string", true, "table", "snapshot", "sequence", "gtid", "query"),
                            fields("int64", false, "ts_ms", "server_id", "pos"),
                            fields("int64", true, "ts_us", "ts_ns", "thread"),
                            fields("int32", false, "row"))
                    .collect(Collectors.joining(",")));
    private static final String TRANSACTION = struct(
            "event.block",
            true,
            fields("string", false, "id") + "," + fields("int64", false, "total_order", "data_collection_order"));

    private final Table table;
    private final List<Column> keyColumns;
    private final String namespace;

    ConnectSchema(Table table, String sourceName) {
        this.table = table;
        this.keyColumns = table.key().stream().map(table.columns()::get).toList();
        this.namespace = sourceName + "." + table.qualifiedName();
    }

    String key() {
        return "{" + struct(namespace + ".Key", false, columns(keyColumns)) + "}";
    }

    String envelope() {
        String row = struct(namespace + ".Value", true, columns(table.columns()));
        String members = String.join(
                ",",
                field("before", row),
                field("after", row),
                field("source", SOURCE),
                field("transaction", TRANSACTION),
                fields("string", false, "op"),
                fields("int64", true, "ts_ms", "ts_us", "ts_ns"));
        return "{" + struct(namespace + ".Envelope", false, members) + "}";
    }

    ValueWriter form(Column definition) {
        ValueWriter writer =
                ConnectType.of(definition, keyColumns.contains(definition)).writer();
        return (row, column, sink) -> {
            try {
                writer.write(row, column, sink);
            } catch (IllegalArgumentException | ArithmeticException e) {
                throw new BadRowException(
                        JsonCodes.VALUE,
                        "A value of " + table.qualifiedName() + "." + definition.name()
                                + " does not fit the column's type, so the schema cannot describe it.",
                        "Have filters keep to the column's type, or turn the option schema off.",
                        e);
            }
        };
    }

    private String columns(List<Column> columns) {
        return columns.stream().map(this::column).collect(Collectors.joining(","));
    }

    private String column(Column column) {
        boolean required = keyColumns.contains(column);
        ConnectType type = ConnectType.of(column, required);
        Map<String, String> parameters = new TreeMap<>(type.parameters());
        parameters.put(
                ConnectType.SOURCE_COLUMN + "type", column.type().name() + (column.unsigned() ? " UNSIGNED" : ""));
        StringJoiner schema = new StringJoiner(",").add(type(type.type(), !required));
        if (!type.name().isEmpty()) {
            schema.add("\"name\":" + JsonBytes.quote(type.name())).add("\"version\":1");
        }
        if (column.type() == ColumnType.GEOMETRY) {
            schema.add("\"fields\":[" + fields("bytes", false, "wkb") + "," + fields("int32", true, "srid") + "]");
        }
        schema.add(parameters.entrySet().stream()
                .map(entry -> JsonBytes.quote(entry.getKey()) + ":" + JsonBytes.quote(entry.getValue()))
                .collect(Collectors.joining(",", "\"parameters\":{", "}")));
        return field(column.name(), schema.toString());
    }

    // The following return a schema's members without braces, except for the fields, which are whole objects.

    private static String struct(String name, boolean optional, String fields) {
        return type("struct", optional) + ",\"name\":" + JsonBytes.quote(name) + ",\"fields\":[" + fields + "]";
    }

    private static String type(String type, boolean optional) {
        return "\"type\":\"" + type + "\",\"optional\":" + optional;
    }

    private static String fields(String type, boolean optional, String... names) {
        return Stream.of(names).map(name -> field(name, type(type, optional))).collect(Collectors.joining(","));
    }

    private static String field(String name, String schema) {
        return "{" + schema + ",\"field\":" + JsonBytes.quote(name) + "}";
    }
}
