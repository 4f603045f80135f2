package io.duckula.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.change.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Turns a source's value into what the target's column is given. Servers round, pad and trim without an error even in strict mode, so
 * a value that a reader would not get back is refused here, with a {@link BadRowException} that names its column.
 */
final class Conversion {
    private static final Pattern PLAIN_NUMBER = Pattern.compile("(?!-0(\\.0+)?$)-?(0|[1-9]\\d{0,999})(\\.\\d{1,999})?");
    private static final Pattern ANY_NUMBER = Pattern.compile("-?\\d{1,999}(\\.\\d{1,999})?([eE][-+]?\\d{1,3})?");
    private static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final BigDecimal FIRST_YEAR = BigDecimal.valueOf(1901);
    private static final int FLOAT_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private Conversion() {}

    /** A byte array, a BigDecimal, a Double, a Float or a String, for a value that is not NULL. */
    static Object of(ColumnMapping field, Row row) {
        TypeKind kind = field.to().kind();
        if (kind.isBytes()) {
            byte[] bytes = row.bytes(field.index());
            field.require(bytes.length <= field.to().size() || kind == TypeKind.VECTOR, "is too long");
            field.require(
                    bytes.length == field.to().size() || kind != TypeKind.BINARY, "would be padded with zero bytes");
            return bytes;
        }
        String text = textOf(field, row);
        if (kind.isNumber()) {
            return number(field, text);
        }
        return switch (kind) {
            case CHAR, TEXT -> text(field, text);
            case ENUM, SET -> labels(field, text);
            case BIT_STRING -> bits(field, text);
            case DATE, TIME, INTERVAL, DATETIME, INSTANT -> TimeConversion.of(field, row, text);
            case JSON -> json(field, text);
            case UUID -> {
                field.require(UUID_TEXT.matcher(text).matches(), "is no UUID in lower case with hyphens");
                yield text;
            }
            default -> text;
        };
    }

    private static String textOf(ColumnMapping field, Row row) {
        if (field.from().kind() == TypeKind.ARRAY
                && (!field.to().postgres() || field.to().kind() == TypeKind.JSON)) {
            return JsonArrays.of(row, field.index());
        }
        if (!field.source().type().isBinary()) {
            return row.text(field.index());
        }
        byte[] bytes = row.bytes(field.index());
        String text = new String(bytes, UTF_8);
        field.require(Arrays.equals(text.getBytes(UTF_8), bytes), "is not text in UTF-8");
        return text;
    }

    private static Object number(ColumnMapping field, String printed) {
        TypeKind from = field.from().kind();
        ValueType to = field.to();
        if (NOT_FINITE.contains(printed) && to.postgres() && !to.kind().isWhole()) {
            return printed;
        }
        boolean mayBeTruth = from == TypeKind.BOOLEAN || from == TypeKind.UNKNOWN;
        String text =
                mayBeTruth && printed.equals("true") ? "1" : mayBeTruth && printed.equals("false") ? "0" : printed;
        if (!from.isNumber()) {
            field.require(
                    (from == TypeKind.UNKNOWN ? ANY_NUMBER : PLAIN_NUMBER)
                            .matcher(text)
                            .matches(),
                    "is not a number as the server prints one");
        }
        try {
            return to.kind().isApproximate() ? approximate(field, text) : exact(field, new BigDecimal(text));
        } catch (NumberFormatException noNumber) {
            throw field.refusal("is not a finite number");
        }
    }

    private static BigDecimal exact(ColumnMapping field, BigDecimal number) {
        ValueType to = field.to();
        boolean unrounded = keepsFraction(number, to);
        field.require(unrounded, "has more fraction digits");
        if (to.kind().isWhole() && to.kind() != TypeKind.INTEGER) {
            field.require(
                    number.signum() >= 0
                            && number.compareTo(to.max()) <= 0
                            && (to.kind() != TypeKind.YEAR
                                    || number.signum() == 0
                                    || number.compareTo(FIRST_YEAR) >= 0),
                    "is out of its range");
        }
        return to.kind().isWhole() ? number.setScale(0, RoundingMode.HALF_UP) : number;
    }

    private static boolean keepsFraction(BigDecimal number, ValueType to) {
        return number.scale() <= to.scale()
                || number.signum() == 0
                || number.stripTrailingZeros().scale() <= to.scale();
    }

    private static Number approximate(ColumnMapping field, String text) {
        boolean single = field.to().kind() == TypeKind.FLOAT;
        BigDecimal number = new BigDecimal(text);
        Number near = single ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
        if (Double.isInfinite(near.doubleValue())) {
            throw field.refusal("is out of its range");
        }
        field.require(keepsFraction(number, field.to()), "has more fraction digits");
        if (field.from().kind() != field.to().kind()) {
            boolean few = number.stripTrailingZeros().precision() <= (single ? FLOAT_DIGITS : DOUBLE_DIGITS)
                    && Math.abs(near.doubleValue()) >= (single ? Float.MIN_NORMAL : Double.MIN_NORMAL);
            // MySQL prints only six digits of a FLOAT, so more will do only for a value that may have been a FLOAT.
            boolean printsAll = field.to().postgres() || !field.from().isDeclared();
            field.require(
                    few
                            || number.signum() == 0
                            || (single
                                    ? printsAll && new BigDecimal(near.toString()).compareTo(number) == 0
                                    : isTextOfADouble(number)),
                    "has more digits");
        }
        return near;
    }

    /** Whether a server prints this very number for the double nearest to it. Java 17 does not always print the fewest digits. */
    static boolean isTextOfADouble(BigDecimal number) {
        double near = number.doubleValue();
        if (Double.isInfinite(near) || BigDecimal.valueOf(near).compareTo(number) == 0) {
            return !Double.isInfinite(near);
        }
        int digits = number.stripTrailingZeros().precision();
        BigDecimal exact = new BigDecimal(near);
        return exact.round(new MathContext(digits)).compareTo(number) == 0
                && (digits == 1
                        || Double.compare(
                                        exact.round(new MathContext(digits - 1)).doubleValue(), near)
                                != 0);
    }

    private static String text(ColumnMapping field, String printed) {
        ValueType to = field.to();
        boolean padded = to.kind() == TypeKind.CHAR;
        String text = padded && field.from().kind() == TypeKind.CHAR ? StoredValues.unpadded(printed) : printed;
        long length = text.length() <= to.size() && !padded ? 0 : text.codePointCount(0, text.length());
        // Servers refuse a text that is too long, unless only spaces are in excess.
        field.require(
                length <= to.size()
                        && (!to.countsBytes() || !text.endsWith(" ") || text.getBytes(UTF_8).length <= to.size()),
                "is too long");
        if (padded && to.postgres()) {
            field.require(
                    length == to.size()
                            || (!text.endsWith(" ")
                                    && EnumSet.of(TypeKind.CHAR, TypeKind.UNKNOWN)
                                            .contains(field.from().kind())),
                    "would be padded with spaces");
        } else if (padded) {
            field.require(!text.endsWith(" "), "would lose its trailing spaces");
        }
        return text;
    }

    /** MySQL takes a label in another case, or a number, for one of its own, and sorts the members of a SET. */
    private static String labels(ColumnMapping field, String text) {
        List<String> labels = field.to().labels();
        if (field.to().postgres() || field.sameLabels()) {
            return text;
        }
        String shown = MysqlValues.asInCatalog(text);
        if (field.to().kind() == TypeKind.ENUM) {
            field.require(
                    labels.contains(shown) || (text.isEmpty() && field.from().kind() == TypeKind.ENUM),
                    "is none of its labels");
        } else if (!text.isEmpty()) {
            List<String> members = List.of(shown.split(",", -1));
            field.require(
                    field.from().kind() == TypeKind.SET
                            ? labels.containsAll(members)
                            : labels.stream().filter(members::contains).toList().equals(members),
                    "is not a list of its labels in their order");
        }
        return text;
    }

    private static String bits(ColumnMapping field, String text) {
        ValueType to = field.to();
        boolean fixed = to.family().equals("bit");
        String digits = text;
        if (field.from().kind() == TypeKind.BIT) {
            digits = new BigInteger(text).toString(2);
            long width = fixed ? to.size() : Math.min(field.from().size(), Math.min(Long.SIZE, to.size()));
            digits = "0".repeat((int) Math.max(0, width - digits.length())) + digits;
        }
        field.require(
                fixed ? digits.length() == to.size() : digits.length() <= to.size(), "has another number of bits");
        return digits;
    }

    private static String json(ColumnMapping field, String text) {

        field.require(
                field.to().postgres() || !JsonText.hasLongNumber(text),
                "has a number with more digits than MySQL keeps in JSON");
        return text;
    }
}
