package io.duckula.plugin.change;

import org.jspecify.annotations.Nullable;

/** One committed change of one row or table. It and its rows are views, valid until the change is acknowledged. */
public interface Change {
    /** The {@link #version()} of a change that has none, such as one read from a file or from a foreign message. */
    long NO_VERSION = 0;

    /**
     * A change of a row, with the images that its {@link Operation} describes.
     *
     * @throws IllegalArgumentException if the images do not fit the operation
     */
    static Change of(Operation operation, @Nullable Row before, @Nullable Row after, Origin origin, long version) {
        boolean fits = switch (operation) {
            case INSERT, READ -> before == null;
            case UPDATE -> after != null;
            case DELETE -> after == null;
            case DDL -> false;
        };
        Row row = after != null ? after : before;
        if (!fits || row == null) {
            throw new IllegalArgumentException("The images do not fit " + operation);
        }
        return new PlainChange(operation, row.table(), before, after, null, origin, version);
    }

    /** A change of a table's definition. */
    static Change ofDdl(Table table, SchemaChange schemaChange, Origin origin, long version) {
        return new PlainChange(Operation.DDL, table, null, null, schemaChange, origin, version);
    }

    /** What the change does, which decides the images that it has. */
    Operation operation();

    /** The table as it was defined when the change was made; for DDL, as the statement left it, under its old name. */
    Table table();

    /** The row before the change, if the operation has one. */
    @Nullable
    Row before();

    /** The row after the change, if the operation has one. */
    @Nullable
    Row after();

    /** What the statement did, for {@link Operation#DDL}; otherwise null. */
    @Nullable
    SchemaChange schemaChange();

    /** Where and when the source made the change. */
    Origin origin();

    /**
     * A positive number that never falls from one change of a row to the next, or {@link #NO_VERSION}. A target that
     * ignores lower versions and accepts equal ones ends up right, whatever is replayed.
     */
    long version();

    /**
     * The version under which to remove the old entry when this update moves its row: just below {@link #version()}, or
     * equal to it where the source has left no room.
     */
    default long removalVersion() {
        // Sources give a change an odd version whenever they have kept the even one below it free.
        return version() & ~1L;
    }

    /**
     * The image that identifies the row: the new one, or the old one for a delete.
     *
     * @throws IllegalStateException for {@link Operation#DDL}
     */
    default Row row() {
        Row after = after();
        Row row = after != null ? after : before();
        if (row == null) {
            throw new IllegalStateException(operation() + " has no row");
        }
        return row;
    }

    /** Whether the row may be out of date or incomplete, so that a reader should fetch it from the source again. */
    default boolean needsLookup() {
        return false;
    }

    /** This change with another operation and images; origin, version and {@link #needsLookup()} stay. */
    default Change with(Operation operation, @Nullable Row before, @Nullable Row after) {
        Change changed = of(operation, before, after, origin(), version());
        return needsLookup() ? changed.needingLookup() : changed;
    }

    /** This change, with {@link #needsLookup()} set. */
    default Change needingLookup() {
        return new PlainChange(operation(), table(), before(), after(), schemaChange(), origin(), version(), true);
    }
}
