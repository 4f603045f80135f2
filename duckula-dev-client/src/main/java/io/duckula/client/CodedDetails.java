package io.duckula.client;

import java.util.List;

/** What a message tells about its table beyond the type codes. The numbers are positions among its columns. */
record CodedDetails(
        List<Integer> key, List<Integer> unsigned, List<Integer> text, List<Integer> binary, String timeZone) {
    /** What holds for a message without details. */
    static final CodedDetails IMPLIED = ofKey(List.of(0));

    static CodedDetails ofKey(List<Integer> key) {
        return new CodedDetails(key, List.of(), List.of(), List.of(), "");
    }

    /** Changes the list of columns. */
    EventTable table(String database, String name, List<EventColumn> columns) {
        for (int position : text) {
            refine(columns, position, SqlType.TEXT, false);
        }
        for (int position : binary) {
            boolean padded = CodedParts.columnAt(columns, position).type() == SqlType.CHAR;
            refine(columns, position, padded ? SqlType.BINARY : SqlType.VARBINARY, false);
        }
        for (int position : unsigned) {
            refine(columns, position, CodedParts.columnAt(columns, position).type(), true);
        }
        return CodedParts.table(database, name, columns, key, Parts.zone(timeZone));
    }

    private static void refine(List<EventColumn> columns, int position, SqlType type, boolean unsigned) {
        EventColumn column = CodedParts.columnAt(columns, position);
        columns.set(position, new PlainEventColumn(column.name(), type, unsigned, column.nativeType()));
    }
}
