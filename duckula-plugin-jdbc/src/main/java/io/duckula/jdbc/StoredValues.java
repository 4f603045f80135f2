package io.duckula.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.change.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Judges what a reader of the target gets: a byte array, or the text that the server prints. It shares nothing with {@link Conversion}, so
 * that a wrong conversion shows as a difference.
 */
final class StoredValues {
    private StoredValues() {}

    /** Whether the target's value is the row's. Neither is NULL. */
    static boolean matches(ColumnMapping field, Row row, Object stored) {
        if (stored instanceof byte[] || field.source().type().isBinary()) {
            return Arrays.equals(
                    stored instanceof byte[] bytes ? bytes : stored.toString().getBytes(UTF_8),
                    row.bytes(field.index()));
        }
        String text = (String) stored;
        String source = row.text(field.index());

        TypeKind from = field.from().kind();
        if (field.to().kind().isNumber()) {
            return isSameNumber(field.from(), source, text);
        }
        return switch (field.to().kind()) {
            case BIT_STRING -> source.equals(from == TypeKind.BIT ? new BigInteger("0" + text, 2).toString() : text);
            case INSTANT -> isSameInstant(field, row, text);
            case DATE, TIME, INTERVAL, DATETIME -> isSameClock(source, text);
            default -> source.equals(text) || isOtherwiseSame(field, row, text);
        };
    }

    private static boolean isOtherwiseSame(ColumnMapping field, Row row, String text) {
        TypeKind from = field.from().kind();
        String source = row.text(field.index());
        if (from == TypeKind.ARRAY) {
            return ArrayMatch.holds(row, field.index(), JsonText.parse(text));
        }
        return switch (field.to().kind()) {
            case JSON -> JsonText.isSame(source, text);
            case CHAR ->
                (from == TypeKind.CHAR || from == TypeKind.UNKNOWN)
                        && unpadded(source).equals(unpadded(text));
            case SET ->
                from == TypeKind.SET
                        && Set.copyOf(List.of(source.split(",", -1))).equals(Set.copyOf(List.of(text.split(",", -1))));
            default -> false;
        };
    }

    private static boolean isSameNumber(ValueType from, String source, String stored) {
        try {
            if (from.kind() == TypeKind.FLOAT) {
                return Float.compare(Float.parseFloat(source) + 0f, Float.parseFloat(asNumber(stored)) + 0f) == 0;
            }
            if (from.kind() == TypeKind.DOUBLE) {
                return Double.compare(Double.parseDouble(source) + 0d, Double.parseDouble(asNumber(stored)) + 0d) == 0;
            }
            return source.equals(stored)
                    || ((from.kind() == TypeKind.UNKNOWN
                                    || !from.kind().isText()
                                    || !source.matches("(?s)-?0\\d.*|.*[^-\\d.].*"))
                            && new BigDecimal(asNumber(source)).compareTo(new BigDecimal(asNumber(stored))) == 0);
        } catch (NumberFormatException noNumber) {
            return false;
        }
    }

    private static String asNumber(String text) {
        return switch (text) {
            case "t", "true" -> "1";
            case "f", "false" -> "0";
            default -> text;
        };
    }

    private static boolean isSameInstant(ColumnMapping field, Row row, String stored) {
        String source = row.text(field.index());
        if (isUtc(row) && (source.equals(stored.replace("+00", "")) || isSameClock(source, stored))) {
            return true;
        }
        Instant instant = Timestamps.parse(stored);
        if (instant == null) {
            return isSameClock(source, stored);
        }
        boolean isInstant = field.from().kind() == TypeKind.INSTANT || source.contains("+00");
        return isInstant
                ? instant.equals(row.instant(field.index()))
                : isSameClock(source, Timestamps.print(instant, row.table().zone()));
    }

    /** In PostgreSQL, -infinity stands for MySQL's zero date. */
    private static boolean isSameClock(String source, String stored) {
        return shortest(source).equals(shortest(stored))
                || (stored.equals("-infinity") && shortest(source).equals("0000-00-00"));
    }

    /** Without the zone, the zeros that end a fraction, and a time of midnight. */
    private static String shortest(String time) {
        String text = time.replace("+00", "");
        int point = text.indexOf('.');
        int end = point + 1;
        while (point >= 0 && end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        int kept = end;
        while (kept > 0 && text.charAt(kept - 1) == '0') {
            kept--;
        }
        if (point >= 0 && kept > point + 1) {
            return text.substring(0, kept) + text.substring(end);
        }
        return (point < 0 ? text : text.substring(0, point) + text.substring(end)).replace(" 00:00:00", "");
    }

    static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /**
     * The source's text for a value of a key; null if none stands for it alone.
     *
     * @param stored as the server prints it, or the Base64 of its bytes
     */
    static @Nullable String keyText(ColumnMapping field, String stored, ZoneId zone) {
        boolean bytes = field.to().kind().isBytes();
        if (bytes != field.source().type().isBinary()) {
            return bytes
                    ? new String(Base64.getDecoder().decode(stored), UTF_8)
                    : Base64.getEncoder().encodeToString(stored.getBytes(UTF_8));
        }
        ValueType from = field.from();
        if (field.to().kind().hasDate()) {
            return dateKey(field, stored, zone);
        }
        if (from.kind() == TypeKind.CHAR && field.to().kind() == TypeKind.CHAR) {
            String text = unpadded(stored);
            return text
                    + " "
                            .repeat(
                                    from.postgres()
                                            ? (int) Math.max(0, from.size() - text.codePointCount(0, text.length()))
                                            : 0);
        }
        return switch (from.kind()) {
            case ARRAY -> stored.startsWith("{") ? stored : null;
            case TIME -> stored.matches("-?\\d+:\\d\\d:\\d\\d(\\.\\d+)?") ? stored : null;
            default -> from.kind().isNumber() ? numberKey(field, stored) : stored;
        };
    }

    private static @Nullable String numberKey(ColumnMapping field, String stored) {
        String number = field.to().kind() == TypeKind.BIT_STRING
                ? new BigInteger("0" + stored, 2).toString()
                : asNumber(stored);
        return switch (field.from().kind()) {
            case BOOLEAN -> Boolean.toString(number.equals("1"));
            case FLOAT ->
                number.matches("[-+.\\deE]+")
                        ? Float.toString(Float.parseFloat(number)).replace("E", "e")
                        : null;
            case INTEGER, BIT, YEAR -> number.replaceFirst("\\.0+$", "");
            default -> number;
        };
    }

    private static @Nullable String dateKey(ColumnMapping field, String stored, ZoneId zone) {
        ValueType from = field.from();
        Instant instant = Timestamps.parse(stored);
        if (instant == null) {
            return stored.equals("-infinity") && !from.postgres() ? null : stored;
        }
        if (from.kind() == TypeKind.INSTANT && from.postgres()) {
            return Timestamps.print(instant, ZoneOffset.UTC) + "+00";
        }
        ZonedDateTime time = instant.atZone(field.to().kind() == TypeKind.INSTANT ? zone : ZoneOffset.UTC);
        String seconds = Timestamps.print(instant, time.getZone()).substring(0, Timestamps.SECONDS_END);
        String text = seconds + stored.substring(Timestamps.SECONDS_END).replace("+00", "");
        if (!time.equals(time.withEarlierOffsetAtOverlap())) {
            return null;
        }
        return from.kind() == TypeKind.DATE ? shortest(text) : text;
    }

    /** Whether equal texts are sure to be equal values. The target prints an instant in UTC, and a bit string in binary. */
    static boolean printsAlike(ColumnMapping field, Row row) {
        TypeKind to = field.to().kind();
        return !to.isBytes()
                && !field.source().type().isBinary()
                && to != TypeKind.BIT_STRING
                && (to != TypeKind.INSTANT || isUtc(row));
    }

    private static boolean isUtc(Row row) {
        return row.table().zone().normalized().equals(ZoneOffset.UTC);
    }
}
