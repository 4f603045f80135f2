package io.duckula.common.legacy;

import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.TableCache;
import java.util.function.Consumer;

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
}
