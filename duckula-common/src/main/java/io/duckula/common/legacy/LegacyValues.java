package io.duckula.common.legacy;

import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.TableCache;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives changes the lossy value forms of duckula 2. It runs after a job's other transformers, which thus judge true values,
 * and before the serializer or receiver, neither of which needs to know of it.
 */
public final class LegacyValues implements Transformer {
    private final TableCache<LegacyTable> tables = new TableCache<>(LegacyTable::of);

    @Override
    public void transform(Change change, Consumer<Change> output) {
        if (change.operation() == Operation.DDL) {
            output.accept(change);
            return;
        }
        LegacyTable table = tables.get(change.table());
        output.accept(change.with(change.operation(), table.view(change.before()), table.view(change.after())));
    }

    /** Whether a value of this column may be sent as another than the source's. */
    public static boolean distorts(Column column) {
        return !LegacyColumn.of(column).definition().equals(column);
    }

    /** The row that these legacy values of a key stand for; with no column present if their forms do not tell. */
    public static Row trueKey(Row key) {
        List<Column> columns = key.table().columns();
        @Nullable String[] values = new String[columns.size()];
        BitSet absent = new BitSet();
        for (int index = 0; index < values.length; index++) {
            values[index] = key.hasValue(index) ? LegacyColumn.trueText(columns.get(index), key.text(index)) : null;
            if (key.hasValue(index) && values[index] == null) {
                absent.set(0, values.length);
                break;
            }
            absent.set(index, !key.isPresent(index));
        }
        return Row.of(key.table(), values, absent);
    }
}
