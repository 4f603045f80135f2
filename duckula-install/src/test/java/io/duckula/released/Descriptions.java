package io.duckula.released;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.client.Event;
import io.duckula.client.EventRow;
import io.duckula.client.EventTable;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Collectors;

/** Everything that a reader tells, as JSON; and bytes as a text that people can read where they are text. */
final class Descriptions {
    private static final String BASE64 = "base64:";

    private Descriptions() {}

    static String text(byte[] bytes) {
        if (bytes == null) {
            return null;
        }
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) && text.chars().allMatch(each -> each >= ' ')
                ? text
                : BASE64 + Base64.getEncoder().encodeToString(bytes);
    }

    static byte[] bytes(String text) {
        if (text == null) {
            return null;
        }
        return text.startsWith(BASE64)
                ? Base64.getDecoder().decode(text.substring(BASE64.length()))
                : text.getBytes(UTF_8);
    }

    static ObjectNode of(Change change) {
        ObjectNode facts = Release.JSON
                .createObjectNode()
                .put("operation", change.operation() + (change.needsLookup() ? ", needs a look-up" : ""))
                .put("table", of(change.table()))
                .put(
                        "origin",
                        change.origin().commitTimeMillis() + " '"
                                + change.origin().position() + "' '"
                                + change.origin().transactionId() + "'")
                .put("before", of(change.before()))
                .put("after", of(change.after()));
        if (change.schemaChange() != null) {
            facts.put(
                            "ddl",
                            change.schemaChange().kind() + " "
                                    + change.schemaChange().sql())
                    .put("renamedTo", of(change.schemaChange().renamedTo()));
        }
        return facts;
    }

    private static String of(Table table) {
        return table == null
                ? null
                : table.qualifiedName() + " key " + table.key() + " in " + table.zone()
                        + table.columns().stream()
                                .map(column -> column.name() + " " + column.type()
                                        + (column.unsigned() ? " unsigned " : " ") + column.nativeType())
                                .collect(Collectors.joining(", ", " (", ")"));
    }

    private static String of(Row row) {
        if (row == null) {
            return null;
        }
        ObjectNode values = Release.JSON.createObjectNode();
        for (int column = 0; column < row.table().columns().size(); column++) {
            if (row.isPresent(column)) {
                values.put(row.table().columns().get(column).name(), row.textOrNull(column));
            }
        }
        return values.toString();
    }

    static ObjectNode of(Event event) {
        ObjectNode facts = Release.JSON
                .createObjectNode()
                .put("operation", event.operation() + (event.needsLookup() ? ", needs a look-up" : ""))
                .put("table", of(event.table()))
                .put("origin", event.commitTime() + " '" + event.position() + "' '" + event.gtid() + "'")
                .put("before", of(event.before()))
                .put("after", of(event.after()));
        if (event.ddl() != null) {
            facts.put("ddl", event.ddl().kind() + " " + event.ddl().sql())
                    .put("renamedTo", of(event.ddl().renamedTo()));
        }
        return facts;
    }

    private static String of(EventTable table) {
        return table == null
                ? null
                : table.database() + "." + table.name() + " key " + table.key() + " in " + table.zone()
                        + table.columns().stream()
                                .map(column -> column.name() + " " + column.type()
                                        + (column.unsigned() ? " unsigned " : " ") + column.nativeType())
                                .collect(Collectors.joining(", ", " (", ")"));
    }

    private static String of(EventRow row) {
        return row == null ? null : Release.JSON.valueToTree(row.values()).toString();
    }
}
