package io.duckula.task.rows;

import io.duckula.plugin.change.ColumnType;
import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.value.MysqlCharsets;
import java.util.Optional;

/** Compares what a table map says about a column with a tracked definition. What the map omits is taken on trust. */
final class ColumnCheck {
    private ColumnCheck() {}

    /** How the two differ, as the end of a sentence about the column; empty if they agree. */
    static Optional<String> difference(MappedColumn logged, ColumnSchema tracked) {
        if (!sameType(logged, tracked)) {
            return differ("is " + logged.dataType(holdsText(logged, tracked)), tracked.declaredType());
        }
        String charset = charsetOf(tracked);
        if (logged.charset() != null && !logged.charset().equals(charset)) {
            return differ("has the character set " + logged.charset(), charset);
        }
        return sizeDifference(logged, tracked).or(() -> attributeDifference(logged, tracked));
    }

    private static boolean holdsText(MappedColumn logged, ColumnSchema tracked) {
        return !MysqlCharsets.BINARY.equals(logged.charset() == null ? charsetOf(tracked) : logged.charset());
    }

    private static String charsetOf(ColumnSchema tracked) {
        return tracked.charset().isEmpty() ? MysqlCharsets.BINARY : tracked.charset();
    }

    private static boolean sameType(MappedColumn logged, ColumnSchema tracked) {
        if (AddressCodec.of(tracked.dataType()) != null) {
            return logged.type() == BinlogType.CHAR;
        }
        if (logged.type() == BinlogType.GEOMETRY) {
            return tracked.type() == ColumnType.GEOMETRY;
        }
        return logged.dataType(holdsText(logged, tracked)).equals(tracked.dataType());
    }

    private static Optional<String> sizeDifference(MappedColumn logged, ColumnSchema tracked) {
        StorageType storage = logged.storage();
        int members = tracked.labels().size();
        boolean same = switch (logged.type()) {
            case CHAR, VARCHAR, COMPRESSED_VARCHAR -> storage.length() == maxBytes(tracked);
            case BIT, DECIMAL -> storage.length() == tracked.length() && storage.scale() == tracked.scale();
            case TIMESTAMP, DATETIME, TIME -> storage.scale() == tracked.scale();
            case ENUM -> storage.length() == (members > 255 ? 2 : 1);
            case SET -> storage.length() == (members > 32 ? 8 : Bytes.bitmapSize(members));
            default -> true;
        };
        if (same) {
            return Optional.empty();
        }
        if (logged.type().hasLabels()) {
            return differ("takes " + storage.length() + " byte(s)", tracked.dataType() + " of " + members + " members");
        }
        if (logged.type().isString()) {
            return differ(
                    "holds up to " + storage.length() + " bytes",
                    tracked.declaredType() + " of " + maxBytes(tracked) + " bytes");
        }
        return differ("is " + logged.toSchema(tracked.name()).declaredType(), tracked.declaredType());
    }

    private static int maxBytes(ColumnSchema tracked) {
        AddressCodec address = AddressCodec.of(tracked.dataType());
        return address != null
                ? address.size()
                : tracked.length() * MysqlCharsets.maxBytesPerCharacter(charsetOf(tracked));
    }

    private static Optional<String> attributeDifference(MappedColumn logged, ColumnSchema tracked) {
        Boolean unsigned = logged.unsigned();
        if (logged.type().isNumber() && unsigned != null && unsigned != tracked.unsigned()) {
            return differ(unsigned ? "is unsigned" : "is signed", tracked.declaredType());
        }
        // For these two, server settings and versions decide what the DDL left unsaid.
        boolean nullabilityIsKnown = tracked.type() != ColumnType.TIMESTAMP && !tracked.generated();
        if (nullabilityIsKnown && logged.nullable() != tracked.nullable()) {
            return differ(
                    logged.nullable() ? "is nullable" : "is NOT NULL", logged.nullable() ? "NOT NULL" : "nullable");
        }
        return Optional.empty();
    }

    private static Optional<String> differ(String logged, String tracked) {
        return Optional.of(logged + " in the binlog, but is tracked as " + tracked);
    }
}
