package io.duckula.dump.document;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.reread.CurrentRowReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.Code;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Document;
import io.duckula.plugin.change.LogicalType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A row with the rows that it embeds. Immutable. */
public final class AssembledRow implements Document, SnapshotRow {
    /** Of all lists of one document together. It is also what Elasticsearch allows by default. */
    static final int MOST_LISTED = 10_000;

    private static final Code TOO_LARGE = Code.of("document-too-large");
    private static final int OBJECT_BYTES = 64;

    private final DocumentShape shape;
    private final Row row;
    private final List<List<AssembledRow>> parts;
    private final long listed;
    private final long bytes;

    /** {@code parts} has a list for each of the shape's, or none at all for an old image. */
    AssembledRow(DocumentShape shape, Row row, List<List<AssembledRow>> parts) {
        this(shape, row, parts, 0, 0);
    }

    private AssembledRow(
            DocumentShape shape, Row row, List<List<AssembledRow>> parts, long leastListed, long leastBytes) {
        this.shape = shape;
        this.row = row;
        this.parts = parts;
        long rows = shape.part().isList() ? 1 : 0;
        long size = (long) OBJECT_BYTES + (row instanceof SnapshotRow read ? read.sizeBytes() : 0);
        for (List<AssembledRow> part : parts) {
            for (AssembledRow each : part) {
                rows += each.listed;
                size += each.bytes;
            }
        }
        this.listed = Math.max(leastListed, rows);
        this.bytes = Math.max(leastBytes, size);
    }

    /** This document as filters have left it. A list that was not read to its end stays too long, however few of its rows have passed. */
    AssembledRow with(DocumentShape filtered, Row own, List<List<AssembledRow>> kept) {
        return new AssembledRow(filtered, own, kept, listed, bytes);
    }

    /** The same change without what its rows embed. */
    public static Change withoutEmbeds(Change change) {
        if (!(change.after() instanceof AssembledRow) && !(change.before() instanceof AssembledRow)) {
            return change;
        }
        Row after = change.after() instanceof AssembledRow document ? document.row : change.after();
        Row before = change.before();
        if (before != null) {
            before = before instanceof AssembledRow document
                    ? document.row
                    : CurrentRowReader.project(before, requireNonNull(after).table());
        }
        return change.with(change.operation(), before, after);
    }

    DocumentShape shape() {
        return shape;
    }

    /** Its own row, with every column that was read. */
    Row row() {
        return row;
    }

    List<List<AssembledRow>> parts() {
        return parts;
    }

    /** Throws {@link BadRowException} if its lists are too long, and so were not read to their ends. */
    private void requireWhole() {
        if (listed > MOST_LISTED) {
            throw new BadRowException(
                    TOO_LARGE,
                    "The lists in a document of " + row.table().qualifiedName() + " have more than " + MOST_LISTED
                            + " rows.",
                    "Index those rows as children or by themselves, or set onBadRow: deadLetter to park such documents.");
        }
    }

    @Override
    public List<Document> rows(int column) {
        requireWhole();
        return Collections.unmodifiableList(embedded(column));
    }

    /** The rows of a link give way to those that they lead to. */
    private List<AssembledRow> embedded(int column) {
        List<AssembledRow> rows = parts.get(shape.partOf(column));
        if (!shape.parts().get(shape.partOf(column)).part().embed().isLink()) {
            return rows;
        }
        Set<AssembledRow> linked = new TreeSet<>((one, other) -> Keys.compare(one.row, other.row));
        rows.forEach(link -> linked.addAll(link.parts.get(0)));
        return List.copyOf(linked);
    }

    private boolean isPlain(int column) {
        return shape.plainColumn(column) >= 0;
    }

    @Override
    public int sizeBytes() {
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }

    @Override
    public Table table() {
        return shape.table();
    }

    @Override
    public boolean isPresent(int column) {
        return isPlain(column) ? row.isPresent(shape.plainColumn(column)) : !parts.isEmpty();
    }

    @Override
    public boolean hasValue(int column) {
        return isPlain(column)
                ? row.hasValue(shape.plainColumn(column))
                : !parts.isEmpty() && (listed > MOST_LISTED || !embedded(column).isEmpty());
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        if (isPlain(column)) {
            row.writeText(shape.plainColumn(column), sink);
        } else {
            sink.writeUtf8(text(column));
        }
    }

    @Override
    public String text(int column) {
        return isPlain(column)
                ? row.text(shape.plainColumn(column))
                : toJson(column).toString();
    }

    @Override
    public @Nullable String textOrNull(int column) {
        return isPlain(column) ? row.textOrNull(shape.plainColumn(column)) : Document.super.textOrNull(column);
    }

    @Override
    public byte[] bytes(int column) {
        return isPlain(column) ? row.bytes(shape.plainColumn(column)) : Document.super.bytes(column);
    }

    @Override
    public long longValue(int column) {
        return isPlain(column) ? row.longValue(shape.plainColumn(column)) : Document.super.longValue(column);
    }

    @Override
    public long labelNumber(int column) {
        return isPlain(column) ? row.labelNumber(shape.plainColumn(column)) : Document.super.labelNumber(column);
    }

    @Override
    public double doubleValue(int column) {
        return isPlain(column) ? row.doubleValue(shape.plainColumn(column)) : Document.super.doubleValue(column);
    }

    @Override
    public BigDecimal decimal(int column) {
        return isPlain(column) ? row.decimal(shape.plainColumn(column)) : Document.super.decimal(column);
    }

    @Override
    public @Nullable Instant instant(int column) {
        return isPlain(column) ? row.instant(shape.plainColumn(column)) : null;
    }

    @Override
    public @Nullable String exactLiteral(int column) {
        return isPlain(column) ? row.exactLiteral(shape.plainColumn(column)) : null;
    }

    @Override
    public boolean sameValue(int column, Row other) {
        return (isPlain(column) && other instanceof AssembledRow document && document.shape.equals(shape))
                ? row.sameValue(shape.plainColumn(column), document.row)
                : Document.super.sameValue(column, other);
    }

    private JsonNode toJson(int column) {
        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        embedded(column).forEach(each -> list.add(toJson(each)));
        return table().columns().get(column).logicalType() == LogicalType.ROWS ? list : list.path(0);
    }

    /** Any row as JSON, with its values as strings. What it embeds is nested, and left out if there is none. */
    public static ObjectNode toJson(Row any) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (int column = 0; column < any.table().columns().size(); column++) {
            String name = any.table().columnName(column);
            if (!(any instanceof AssembledRow document) || document.isPlain(column)) {
                object.put(name, any.textOrNull(column));
            } else if (any.hasValue(column)) {
                object.set(name, document.toJson(column));
            }
        }
        return object;
    }

    /** Names no value. */
    @Override
    public String toString() {
        return "a document of " + row.table().qualifiedName();
    }
}
