package io.duckula.filter;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the target may see of a row. No accessor reaches the true value of a column that is masked or hidden.
 *
 * @param fields one for each column of {@code table}
 * @param bare whether only the columns that place the row are present
 * @param added the values of the columns that transforms have computed
 */
record FilteredRow(Table table, List<Field> fields, Row source, boolean bare, List<Added> added) implements Row {
    /** {@code text} is null for NULL. */
    record Added(boolean present, @Nullable String text) {
        static final Added ABSENT = new Added(false, null);
    }

    /**
     * Where a shown column comes from.
     *
     * @param index the column of the source; below 0 for one that is {@link #added}
     * @param placing whether it is part of the key or the routing
     */
    record Field(int index, @Nullable Mask mask, boolean placing) {
        static Field added(int position) {
            return new Field(~position, null, false);
        }
    }

    @Override
    public boolean isPresent(int column) {
        Field field = fields.get(column);
        return (!bare || field.placing)
                && (field.index < 0 ? added.get(~field.index).present : source.isPresent(field.index));
    }

    @Override
    public boolean hasValue(int column) {
        Field field = fields.get(column);
        return (!bare || field.placing)
                && (field.mask == null || field.mask.style() != Mask.Style.CLEAR)
                && (field.index < 0 ? added.get(~field.index).text != null : source.hasValue(field.index));
    }

    @Override
    public void writeText(int column, ByteSink sink) {
        Field field = fields.get(column);
        if (isPlain(field)) {
            source.writeText(field.index, sink);
        } else {
            sink.writeUtf8(text(column));
        }
    }

    @Override
    public String text(int column) {
        if (!hasValue(column)) {
            throw new IllegalStateException(table.columnName(column) + " has no value");
        }
        Mask mask = fields.get(column).mask;
        String text = index(column) < 0 ? requireNonNull(added.get(~index(column)).text) : source.text(index(column));
        return mask == null ? text : mask.apply(text);
    }

    @Override
    public byte[] bytes(int column) {
        return isPlain(column) ? source.bytes(index(column)) : Row.super.bytes(column);
    }

    @Override
    public long longValue(int column) {
        return isPlain(column) ? source.longValue(index(column)) : Row.super.longValue(column);
    }

    @Override
    public long labelNumber(int column) {
        return isPlain(column) ? source.labelNumber(index(column)) : Row.super.labelNumber(column);
    }

    @Override
    public double doubleValue(int column) {
        return isPlain(column) ? source.doubleValue(index(column)) : Row.super.doubleValue(column);
    }

    @Override
    public BigDecimal decimal(int column) {
        return isPlain(column) ? source.decimal(index(column)) : Row.super.decimal(column);
    }

    @Override
    public @Nullable Instant instant(int column) {
        return isPlain(column) ? source.instant(index(column)) : Row.super.instant(column);
    }

    @Override
    public @Nullable String exactLiteral(int column) {
        return isPlain(column) ? source.exactLiteral(index(column)) : null;
    }

    @Override
    public boolean sameValue(int column, Row other) {
        return (other instanceof FilteredRow shown && isPlain(column) && shown.isPlain(column))
                ? source.sameValue(index(column), shown.source)
                : Row.super.sameValue(column, other);
    }

    private int index(int column) {
        return fields.get(column).index;
    }

    /** Whether the column shows what the source has. */
    private boolean isPlain(int column) {
        return isPlain(fields.get(column));
    }

    private boolean isPlain(Field field) {
        return field.mask == null && field.index >= 0 && (!bare || field.placing);
    }

    /** Names no value. */
    @Override
    public String toString() {
        return "a filtered row of " + table.qualifiedName();
    }
}
