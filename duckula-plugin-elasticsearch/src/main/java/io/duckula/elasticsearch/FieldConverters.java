package io.duckula.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;

/** Converts values to the types of their fields. What has no conversion is sent as a string, for the server to judge. */
final class FieldConverters {
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]{1,100}(\\.[0-9]{1,400})?([eE][-+]?[0-9]{1,3})?");
    private static final Pattern ZERO = Pattern.compile("-?0+(\\.0+)?");

    private FieldConverters() {}

    static FieldWriter writer(ColumnType column, JsonNode field) {
        return switch (Mappings.typeOf(field)) {
            case "long", "integer", "short", "byte", "unsigned_long", "double", "float", "half_float", "scaled_float" ->
                Dates.isDate(column) ? Dates.epochMillis(column) : FieldConverters::number;
            case "date", "date_nanos" -> Dates.writer(column, field);
            case "boolean" -> FieldConverters::bool;
            case "binary" -> column.isBinary() ? FieldConverters::string : FieldConverters::base64;
            case "geo_point", "geo_shape", "point", "shape", "xy_point", "xy_shape" ->
                column.isBinary() ? FieldConverters::geometry : FieldConverters::structure;
            case "dense_vector", "knn_vector" ->
                column.isBinary() ? FieldConverters::vector : FieldConverters::structure;
            case "object", "nested", "flattened", "flat_object" -> FieldConverters::json;
            case "completion" -> column == ColumnType.JSON ? FieldConverters::json : FieldConverters::string;
            default -> FieldConverters::string;
        };
    }

    static boolean string(Row row, int column, ByteSink sink) {
        int start = SearchJson.openString(sink);
        row.writeText(column, sink);
        SearchJson.closeString(start, sink);
        return true;
    }

    /** Every digit is kept. JSON allows no leading zeros, which ZEROFILL and the year 0000 have. */
    static boolean number(Row row, int column, ByteSink sink) {
        int start = sink.size();
        row.writeText(column, sink);
        if (isPlainNumber(sink.array(), start, sink.size())) {
            return true;
        }
        sink.setSize(start);
        String text = row.text(column).strip();
        if (NUMBER.matcher(text).matches()) {
            sink.writeUtf8(text.replaceFirst("^(-?)0+(?=[0-9])", "$1"));
            return true;
        }
        return !text.isEmpty() && string(row, column, sink);
    }

    private static boolean isPlainNumber(byte[] bytes, int start, int end) {
        int first = (start < end && bytes[start] == '-') ? start + 1 : start;
        int point = afterDigits(bytes, first, end);
        if (point == first || (bytes[first] == '0' && point > first + 1) || end - start > 100) {
            return false;
        }
        return point == end || (bytes[point] == '.' && point + 1 < end && afterDigits(bytes, point + 1, end) == end);
    }

    private static int afterDigits(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    private static boolean bool(Row row, int column, ByteSink sink) {
        String text = row.text(column).strip().toLowerCase(Locale.ROOT);
        if (text.equals("true") || text.equals("false")) {
            sink.writeUtf8(text);
        } else if (NUMBER.matcher(text).matches()) {
            sink.writeUtf8(ZERO.matcher(text).matches() ? "false" : "true");
        } else {
            return !text.isEmpty() && string(row, column, sink);
        }
        return true;
    }

    private static boolean base64(Row row, int column, ByteSink sink) {
        SearchJson.writeString(Base64.getEncoder().encodeToString(row.bytes(column)), sink);
        return true;
    }

    private static boolean json(Row row, int column, ByteSink sink) {
        int start = sink.size();
        row.writeText(column, sink);
        if (sink.size() == start) {
            return false;
        }
        if (!SearchJson.keepAsValue(start, sink)) {
            sink.setSize(start);
            string(row, column, sink);
        }
        return true;
    }

    /** An object or list in JSON, or a string such as {@code 52.5,13.4}. */
    private static boolean structure(Row row, int column, ByteSink sink) {
        String text = row.text(column).strip();
        return (text.isEmpty() || "{[\"".indexOf(text.charAt(0)) >= 0)
                ? json(row, column, sink)
                : string(row, column, sink);
    }

    private static boolean geometry(Row row, int column, ByteSink sink) {
        String text = WellKnownText.of(row.bytes(column));
        SearchJson.writeString(text == null ? row.text(column) : text, sink);
        return true;
    }

    private static boolean vector(Row row, int column, ByteSink sink) {
        ByteBuffer floats = ByteBuffer.wrap(row.bytes(column)).order(ByteOrder.LITTLE_ENDIAN);
        ArrayNode list = SearchJson.MAPPER.createArrayNode();
        while (floats.remaining() >= Float.BYTES) {
            list.add(floats.getFloat());
        }
        sink.writeUtf8(list.toString());
        return true;
    }
}
