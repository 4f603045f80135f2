package io.duckula.dump.verify;

import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * One way in which the target is not the source.
 *
 * @param subject the row or the entry
 * @param detail the fields that differ, or why nothing could be decided; may be empty
 */
public record Difference(Kind kind, String subject, String detail) {
    /** What is wrong. */
    public enum Kind {
        MISSING,
        CHANGED,
        ORPHAN,
        /** It differed, but that may be a change on its way. */
        UNDECIDED;

        /** The name that users see. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Difference of(Kind kind, Row row, String detail) {
        Table table = row.table();
        String key = table.key().stream()
                .map(column -> table.columnName(column) + "=" + row.textOrNull(column))
                .collect(Collectors.joining(", "));
        return new Difference(kind, table.qualifiedName() + " (" + key + ")", detail);
    }

    /** Its kind, subject and detail, for people. */
    public String describe() {
        return kind.label() + " " + subject + (detail.isEmpty() ? "" : ": " + detail);
    }
}
