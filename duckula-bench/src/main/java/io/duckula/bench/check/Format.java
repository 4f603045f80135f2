package io.duckula.bench.check;

import java.util.Set;

/** The forms in which contenders deliver rows. */
public enum Format {
    JSON,
    PROTOBUF3,
    CANAL("status"),
    DEBEZIUM("created_at", "updated_at");

    @SuppressWarnings("ImmutableEnumChecker") // Set.of makes it so.
    private final Set<String> encodedColumns;

    Format(String... encodedColumns) {
        this.encodedColumns = Set.of(encodedColumns);
    }

    /** The columns that it does not print as MySQL does. They are only compared from one change to the next. */
    Set<String> encodedColumns() {
        return encodedColumns;
    }
}
