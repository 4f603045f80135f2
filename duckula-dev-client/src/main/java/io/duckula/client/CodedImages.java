package io.duckula.client;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The images of one row, in which a column without an entry is NULL unless its position is among the absent ones.
 *
 * @param emptyBefore whether an update has an old image even if that has no entry; duckula 2 mostly left it out
 */
record CodedImages(
        Map<String, String> before,
        Map<String, String> after,
        List<Integer> absentBefore,
        List<Integer> absentAfter,
        boolean emptyBefore) {
    void checkFit(Event.Operation operation) {
        if ((!hasBefore(operation) && !before.isEmpty()) || (operation == Event.Operation.DELETE && !after.isEmpty())) {
            throw CodedParts.misfit("its images do not fit its operation");
        }
    }

    Event event(Event.Operation operation, EventTable table, Stamp stamp) {
        return stamp.change(
                operation,
                table,
                hasBefore(operation) ? row(table, before, absentBefore) : null,
                operation == Event.Operation.DELETE ? null : row(table, after, absentAfter));
    }

    private boolean hasBefore(Event.Operation operation) {
        return operation == Event.Operation.DELETE
                || (operation == Event.Operation.UPDATE && (!before.isEmpty() || emptyBefore));
    }

    private static Map<String, @Nullable String> row(
            EventTable table, Map<String, String> entries, List<Integer> absent) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (EventColumn column : table.columns()) {
            values.put(column.name(), entries.get(column.name()));
        }
        if (!values.keySet().containsAll(entries.keySet())) {
            throw CodedParts.misfit("a row has a value for a column that the message does not list");
        }
        for (int position : absent) {
            values.remove(CodedParts.columnAt(table.columns(), position).name());
        }
        return values;
    }
}
