package io.duckula.client;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Turns Debezium's native encodings into MySQL's text, going by a message's schema. Without one, values stay as they are. */
final class DebeziumValues {
    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final String TIME = "io.debezium.time.";
    private static final String DATA = "io.debezium.data.";
    private static final String SOURCE_COLUMN = "__debezium.source.column.";

    /** Far beyond MySQL's 65 digits, yet small enough to print at once. */
    private static final int MAX_NUMBER_SIZE = 100;

    private record Encoding(SqlType type, Function<JsonValue, String> decoder) {}

    private final Map<String, Encoding> encodings = new HashMap<>();
    private final ZoneId zone;

    /** Also declares the columns' types. */
    DebeziumValues(JsonValue schema, ZoneId zone, JsonColumns columns) {
        this.zone = zone;
        for (JsonValue member : schema.get("fields").elements()) {
            if (member.get("field").stringOrEmpty().equals("after")) {
                member.get("fields").elements().forEach(field -> declare(field, columns));
            }
        }
    }

    String text(String column, JsonValue value) {
        Encoding encoding = encodings.get(column);
        if (encoding != null) {
            return encoding.decoder().apply(value);
        }
        return value.has("wkb") ? geometry(value) : value.columnText();
    }

    private void declare(JsonValue field, JsonColumns columns) {
        String column = field.get("field").string();
        Encoding encoding = encoding(field);
        encodings.put(column, encoding);
        String sourceType = field.get("parameters").get(SOURCE_COLUMN + "type").stringOrEmpty();
        SqlType told = SqlType.named(sourceType);
        columns.declare(column, told == SqlType.UNKNOWN ? encoding.type() : told, sourceType.contains("UNSIGNED"));
    }

    private Encoding encoding(JsonValue field) {
        JsonValue parameters = field.get("parameters");
        JsonValue length = parameters.get(SOURCE_COLUMN + "length");
        int digits = length.isNull() ? Times.AS_NEEDED : (int) length.number();
        return switch (field.get("name").stringOrEmpty()) {
            case CONNECT + "Decimal" -> new Encoding(SqlType.DECIMAL, value -> decimal(value, parameters.get("scale")));
            case CONNECT + "Date", TIME + "Date" ->
                new Encoding(
                        SqlType.DATE,
                        value -> LocalDate.ofEpochDay(value.number()).toString());
            case CONNECT + "Time", TIME + "Time" -> time(ChronoUnit.MILLIS, digits);
            case TIME + "MicroTime" -> time(ChronoUnit.MICROS, digits);
            case TIME + "NanoTime" -> time(ChronoUnit.NANOS, digits);
            case CONNECT + "Timestamp", TIME + "Timestamp" -> dateTime(ChronoUnit.MILLIS, digits);
            case TIME + "MicroTimestamp" -> dateTime(ChronoUnit.MICROS, digits);
            case TIME + "NanoTimestamp" -> dateTime(ChronoUnit.NANOS, digits);
            case TIME + "ZonedTimestamp" ->
                new Encoding(
                        SqlType.TIMESTAMP,
                        value -> Times.dateTime(
                                OffsetDateTime.parse(value.string()).toInstant(), zone, digits));
            case TIME + "Year" ->
                new Encoding(SqlType.YEAR, value -> value.number() == 0 ? "0000" : value.columnText());
            case DATA + "Bits" -> new Encoding(SqlType.BIT, DebeziumValues::bits);
            case DATA + "Json" -> new Encoding(SqlType.JSON, JsonValue::string);
            case DATA + "geometry.Geometry", DATA + "geometry.Point" ->
                new Encoding(SqlType.GEOMETRY, DebeziumValues::geometry);
            default -> new Encoding(plainType(field.get("type").string()), JsonValue::columnText);
        };
    }

    private static SqlType plainType(String type) {
        return switch (type) {
            case "int8", "boolean" -> SqlType.TINYINT;
            case "int16" -> SqlType.SMALLINT;
            case "int32" -> SqlType.INT;
            case "int64" -> SqlType.BIGINT;
            case "float" -> SqlType.FLOAT;
            case "double" -> SqlType.DOUBLE;
            case "string" -> SqlType.VARCHAR;
            case "bytes" -> SqlType.BLOB;
            default -> SqlType.UNKNOWN;
        };
    }

    private static Encoding time(ChronoUnit unit, int digits) {
        return new Encoding(SqlType.TIME, value -> Times.time(Duration.of(value.number(), unit), digits));
    }

    private static Encoding dateTime(ChronoUnit unit, int digits) {
        return new Encoding(
                SqlType.DATETIME,
                value -> Times.dateTime(Instant.EPOCH.plus(value.number(), unit), ZoneOffset.UTC, digits));
    }

    /** Kafka Connect can be told to write a number in place of the unscaled value's bytes. */
    private static String decimal(JsonValue value, JsonValue scale) {
        if (value.token().isNumeric()) {
            return value.columnText();
        }
        scale.expect(scale.number() >= 0 && scale.number() <= MAX_NUMBER_SIZE, "that of a DECIMAL");
        return new BigDecimal(new BigInteger(numberBytes(value)), (int) scale.number()).toPlainString();
    }

    private static String bits(JsonValue value) {
        byte[] littleEndian = numberBytes(value);
        byte[] bigEndian = new byte[littleEndian.length];
        for (int i = 0; i < littleEndian.length; i++) {
            bigEndian[bigEndian.length - 1 - i] = littleEndian[i];
        }
        return new BigInteger(1, bigEndian).toString();
    }

    private static byte[] numberBytes(JsonValue value) {
        value.expect(value.string().length() <= MAX_NUMBER_SIZE, "a number that MySQL can hold");
        return Base64.getDecoder().decode(value.string());
    }

    private static String geometry(JsonValue value) {
        byte[] wkb = Base64.getDecoder().decode(value.get("wkb").string());
        JsonValue srid = value.get("srid");
        ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES + wkb.length).order(ByteOrder.LITTLE_ENDIAN);
        stored.putInt(srid.isNull() ? 0 : (int) srid.number()).put(wkb);
        return Base64.getEncoder().encodeToString(stored.array());
    }
}
