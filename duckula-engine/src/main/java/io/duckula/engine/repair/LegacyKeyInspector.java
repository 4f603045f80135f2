package io.duckula.engine.repair;

import io.duckula.common.legacy.LegacyValues;
import io.duckula.engine.transform.ForwardingInspector;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import org.jspecify.annotations.Nullable;

/** Gives the true keys of entries that were written with legacy values, so that none is taken for an orphan. */
final class LegacyKeyInspector extends ForwardingInspector {
    LegacyKeyInspector(Inspector target) {
        super(target);
    }

    @Override
    public @Nullable Row keyOf(Entry entry, Table table) {
        Row key = target.keyOf(entry, table);
        return key == null ? null : LegacyValues.trueKey(key);
    }
}
