package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.task.schema.TableSchema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An ALTER clause that removes or moves rows wholesale.
 *
 * @param what continues a sentence that starts with the table's name
 * @param other the table on the other side of an exchange or conversion
 */
record RowMove(String what, Role role, @Nullable TableName other) {
    /** What happens to the other table. */
    enum Role {
        NONE,
        EXCHANGED,
        CREATED,
        ABSORBED
    }

    RowMove(String what) {
        this(what, Role.NONE, null);
    }

    void applyToOther(CatalogEdit edit, TableName partitioned) {
        if (other == null) {
            return;
        }
        TableName name = edit.catalog().canonical(other);
        List<Drift> drifts = List.of(Drift.of("partition", name, "took the rows of a partition of " + partitioned));
        TableSchema schema = edit.catalog().find(partitioned);
        if (role == Role.ABSORBED) {
            edit.drop(name);
        } else if (role == Role.EXCHANGED) {
            edit.report(SchemaChange.Kind.ALTER, name, drifts);
        } else if (schema != null) {
            edit.define(SchemaChange.Kind.CREATE, name, schema, drifts);
        } else {
            edit.fail(SchemaChange.Kind.CREATE, name, "the definition of " + partitioned + " is not known", drifts);
        }
        edit.noteMoves(partitioned, Map.of());
    }

    void undoOnOther(CatalogEdit edit) {
        if (other != null && role == Role.CREATED) {
            edit.catalog().remove(other);
        } else if (other != null && role == Role.ABSORBED) {
            edit.forget(other);
        }
    }
}
