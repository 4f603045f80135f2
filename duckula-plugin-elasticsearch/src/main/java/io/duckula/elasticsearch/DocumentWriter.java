package io.duckula.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one table as the JSON of one index. Immutable. */
final class DocumentWriter {
    private final List<Field> fields = new ArrayList<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final byte[] join;

    @SuppressWarnings("ArrayRecordComponent") // Never compared; the bytes are copied into every document.
    private record Field(int column, byte[] label, FieldWriter writer) {}

    DocumentWriter(Table table, Map<String, JsonNode> mappings, @Nullable Relation relation) {
        List<String> wanted = DocumentLayout.fieldNames(table, relation == null ? null : relation.field());
        for (int column = 0; column < wanted.size(); column++) {
            String name = FieldNames.among(mappings.keySet(), wanted.get(column));
            if (name != null) {
                FieldWriter writer =
                        FieldConverters.writer(table.columns().get(column).type(), requireNonNull(mappings.get(name)));
                fields.add(new Field(column, (SearchJson.quote(name) + ":").getBytes(UTF_8), writer));
                names.put(column, name);
            }
        }
        this.join = (relation == null ? "" : joinStart(relation)).getBytes(UTF_8);
    }

    private static String joinStart(Relation relation) {
        String name = SearchJson.quote(relation.name());
        return SearchJson.quote(relation.field()) + ":"
                + (relation.isChild() ? "{\"name\":" + name + ",\"parent\":" : name);
    }

    /** The field of a column, or null if it has none. */
    @Nullable
    String field(int column) {
        return names.get(column);
    }

    /** Appends the document on one line, and returns how many values were left out because their field cannot hold them. */
    int write(Row row, DocumentAddress address, ByteSink sink) {
        int leftOut = 0;
        sink.writeByte('{');
        int first = sink.size();
        sink.write(join);
        if (address.routing() != null) {
            SearchJson.writeString(address.routing(), sink);
            sink.writeByte('}');
        }
        for (Field field : fields) {
            if (row.hasValue(field.column())) {
                int start = sink.size();
                if (start > first) {
                    sink.writeByte(',');
                }
                sink.write(field.label());
                if (!field.writer().write(row, field.column(), sink)) {
                    sink.setSize(start);
                    leftOut++;
                }
            }
        }
        sink.writeByte('}');
        return leftOut;
    }
}
