package com.example.mongodb;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.List;
import org.bson.Document;

/** Turns rows into documents. */
final class Documents {
    private Documents() {}

    static String collection(Table table) {
        return table.rule().items().getOrDefault("table", table.name());
    }

    /** An {@code _id} holds the names of the key's columns too. Null for a table without a key, which is refused. */
    static Location location(Table table) {
        List<String> names = table.key().stream()
                .map(column -> table.columns().get(column).name())
                .toList();
        return names.isEmpty()
                ? null
                : Location.of("the collection " + collection(table) + ", under ids of " + names, table.key());
    }

    /** The filter that finds a row's document, whose {@code _id} holds the columns of the key. */
    static Document id(Row row) {
        if (row.table().key().isEmpty()) {
            throw hasNoKey(row.table());
        }
        Document key = new Document();
        for (int column : row.table().key()) {
            key.put(row.table().columns().get(column).name(), value(row, column));
        }
        return new Document("_id", key);
    }

    /** A column that is NULL gets no field. */
    static Document of(Row row) {
        Document document = id(row);
        List<Column> columns = row.table().columns();
        for (int column = 0; column < columns.size(); column++) {
            if (row.hasValue(column)) {
                document.putIfAbsent(columns.get(column).name(), value(row, column));
            }
        }
        return document;
    }

    static FatalException hasNoKey(Table table) {
        return new FatalException(
                Code.of("mongodb-no-key"),
                "The table " + table.qualifiedName() + " has no key to make an _id of.",
                "Give it a primary key, or leave it out of the rules.");
    }

    /** What BSON cannot hold exactly stays the text that MySQL prints. */
    private static Object value(Row row, int index) {
        Column column = row.table().columns().get(index);
        return switch (column.type()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, YEAR -> row.longValue(index);
            case BIGINT -> column.unsigned() ? row.text(index) : row.longValue(index);
            case FLOAT, DOUBLE -> row.doubleValue(index);
            default -> column.type().isBinary() ? row.bytes(index) : row.text(index);
        };
    }
}
