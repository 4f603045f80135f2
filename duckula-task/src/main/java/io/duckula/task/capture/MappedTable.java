package io.duckula.task.capture;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Rule;
import io.duckula.task.rows.RowsDecoder;
import io.duckula.task.rows.TableMap;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.TableSchema;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One distinct table map, with what was worked out from it. Maps of equal content are equal. */
final class MappedTable {
    final TableName name;
    final ByteBuffer content;

    /** Null if no rule captures the table; its map is then parsed only on demand. */
    final @Nullable Captured captured;

    private final boolean mariaDb;
    private @Nullable RowsDecoder decoder;
    private @Nullable TableSchema compiledFor;
    private int[] columnsInDoubt = {};

    record Captured(TableMap map, Rule rule) {}

    MappedTable(TableName name, ByteBuffer content, boolean mariaDb, @Nullable Captured captured) {
        this.mariaDb = mariaDb;
        this.content = content;
        this.name = name;
        this.captured = captured;
    }

    TableMap parseMap() {
        byte[] body = new byte[TableMaps.ID_AND_FLAGS_BYTES + content.capacity()];
        content.get(0, body, TableMaps.ID_AND_FLAGS_BYTES, content.capacity());
        return TableMap.parse(body, 0, body.length, mariaDb);
    }

    boolean hasColumnNames() {
        return requireNonNull(captured).map.hasColumnNames();
    }

    /** Makes {@link #decoder} fit a definition, which is null if it is not known. */
    void compile(@Nullable TableSchema schema, ZoneId zone) {
        if (decoder == null || !Objects.equals(schema, compiledFor)) {
            decoder = RowsDecoder.compile(requireNonNull(captured).map, schema, captured.rule, zone);
            List<ColumnSchema> columns = schema == null || hasColumnNames() ? List.of() : schema.columns();
            columnsInDoubt = IntStream.range(0, columns.size())
                    .filter(column -> !columns.get(column).doubtfulLabels().isEmpty())
                    .toArray();
        }
        compiledFor = schema;
    }

    /** MariaDB logs a sequence's bookkeeping as rows of a table. */
    boolean isSequence() {
        return compiledFor != null && compiledFor.isSequence();
    }

    /** The columns with ENUM or SET labels that the server's catalog could not spell. */
    int[] columnsInDoubt() {
        return columnsInDoubt;
    }

    RowsDecoder decoder() {
        return requireNonNull(decoder);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof MappedTable that && content.equals(that.content));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
