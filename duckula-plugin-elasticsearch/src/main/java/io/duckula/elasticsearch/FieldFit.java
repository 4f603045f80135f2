package io.duckula.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.LogicalType;
import io.duckula.plugin.change.Table;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether a field can hold its column. A pair that loses ordinary values is refused before the first row. In any other
 * pair, the writer reports each value that does not fit to {@link #lose}.
 *
 * @param index the concrete index
 * @param position the column's place in the table
 * @param name the field's, after those of the embeds that it is in
 * @param chosen whether the index's spec asks for this type
 * @param allowsLoss whether the rule accepts a loss for the column
 */
record FieldFit(
        String index, Table table, int position, String name, JsonNode mapping, boolean chosen, boolean allowsLoss) {

    /** The column, or for an array its element. */
    Column column() {
        Column column = table.columns().get(position);
        return Objects.requireNonNullElse(column.element(), column);
    }

    /** The type of {@link #column}, with an instant as a TIMESTAMP. */
    ColumnType columnType() {
        return column().logicalType() == LogicalType.INSTANT ? ColumnType.TIMESTAMP : column().type();
    }

    /** The name within the object that holds it. */
    String label() {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    FieldKind kind() {
        return FieldKind.of(mapping);
    }

    String type() {
        return Mappings.typeOf(mapping);
    }

    /** Whether the server would drop a value that it cannot read, where it otherwise refuses the document. */
    boolean ignoresMalformed() {
        return mapping.path("ignore_malformed").asBoolean();
    }

    /**
     * Whether the spec has asked for less precision than the column has. That is what a type or a format is chosen for if the
     * column is a time, a floating-point number or MySQL's BOOL, but not if it holds exact numbers such as ids and money.
     */
    boolean rounds() {
        ColumnType type = columnType();
        return chosen
                && switch (kind()) {
                    case FRACTION -> type == ColumnType.FLOAT || type == ColumnType.DOUBLE || Dates.isDate(type);
                    case BOOLEAN -> type == ColumnType.TINYINT;
                    case DATE -> true;
                    default -> Dates.isDate(type);
                };
    }

    /** Whether the column's bytes are read as text. A keyword keeps Base64, since it also has to hold bytes that are no text. */
    boolean decodesBytes() {
        ColumnType type = columnType();
        return (type == ColumnType.BINARY || type == ColumnType.VARBINARY || type == ColumnType.BLOB)
                && !Set.of(FieldKind.KEYWORD, FieldKind.BINARY, FieldKind.GEO, FieldKind.VECTOR)
                        .contains(kind());
    }

    /** Throws {@link FatalException} if the field cannot hold the column. */
    void require() {
        String reason = allowsLoss ? null : refusal();
        if (reason != null) {
            Column column = table.columns().get(position);
            String declared = column.declaredType().isEmpty() ? column.type().toString() : column.declaredType();
            throw new FatalException(
                    SearchCodes.FIELD_TYPE,
                    "The " + field() + " cannot hold " + source() + ", which is " + declared + ": " + reason + ".",
                    cure() + ".");
        }
    }

    /**
     * Throws {@link BadRowException} unless the rule allows the column a loss.
     *
     * @param reason completes "the value ...", and must not quote it
     * @return false, for a writer that has to leave the value out
     */
    boolean lose(String reason) {
        if (!allowsLoss) {
            throw new BadRowException(
                    SearchCodes.BAD_ROW,
                    "A value of " + source() + " does not fit the " + field() + ": it " + reason + ".",
                    cure() + ", or set onBadRow: deadLetter to park such rows.");
        }
        return false;
    }

    private String field() {
        return "field " + name + " (" + type() + ") of the index " + index;
    }

    private String source() {
        return table.qualifiedName() + "." + table.columnName(position);
    }

    private String cure() {
        return "Give the field another type under fields in the index's spec and reindex, or accept the loss with 'allowLoss':'"
                + name.substring(0, name.lastIndexOf('.') + 1)
                + table.columnName(position) + "' in the rule";
    }

    private @Nullable String refusal() {
        FieldKind kind = kind();
        if (!converts(kind)) {
            return "no value of that type can be converted";
        }
        if (kind == FieldKind.DATE && Dates.isDate(columnType())) {
            return Dates.holdsSample(this) ? null : "its format does not keep such a date";
        }
        if (chosen) {
            return null;
        }
        if (kind == FieldKind.WHOLE && hasFractions()) {
            return "searches would see whole numbers";
        }
        return kind == FieldKind.GEO && ignoresMalformed() ? "ignore_malformed would drop values without a word" : null;
    }

    private boolean hasFractions() {
        return switch (columnType()) {
            case FLOAT, DOUBLE -> true;
            case DECIMAL -> column().scale() > 0;
            default -> false;
        };
    }

    /** Text, bytes and JSON may hold anything, so their values are judged one by one. */
    private boolean converts(FieldKind kind) {
        ColumnType type = columnType();
        if (kind.isString() || !mapping.path("enabled").asBoolean(true)) {
            return true;
        }
        if (column().logicalType() == LogicalType.BOOLEAN) {
            return Set.of(FieldKind.BOOLEAN, FieldKind.WHOLE, FieldKind.FRACTION)
                    .contains(kind);
        }
        return switch (type) {
            case GEOMETRY -> kind == FieldKind.GEO;
            case VECTOR -> kind == FieldKind.VECTOR;
            case DATE, DATETIME, TIMESTAMP -> kind == FieldKind.DATE || type().matches("(unsigned_)?long|double");
            case TIME -> kind == FieldKind.DATE;
            case DECIMAL, FLOAT, DOUBLE -> takesNumbers(kind);
            default -> !type.isIntegral() || takesNumbers(kind);
        };
    }

    /** An array of numbers may be a vector or a point. */
    private boolean takesNumbers(FieldKind kind) {
        boolean isArray = table.columns().get(position).element() != null;
        return kind != FieldKind.IP && kind != FieldKind.OBJECT && (isArray || !kind.isStructured());
    }
}
