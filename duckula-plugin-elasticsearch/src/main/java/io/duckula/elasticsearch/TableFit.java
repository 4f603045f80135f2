package io.duckula.elasticsearch;

import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Index;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Judges whether tables suit the index that is declared for them, whether or not it exists. */
record TableFit(Index index, IndexDefinition definition, String joinField) {
    List<Finding> findings(List<Table> tables) {
        List<Finding> findings = new ArrayList<>();
        Set<String> fields = new HashSet<>();
        for (Table table : tables) {
            findings.addAll(Finding.faultOf(() -> {
                fields.addAll(DocumentLayout.fieldNames(table, definition.parent() == null ? null : joinField));
                checkForeignKey(table);
            }));
            if (table.key().isEmpty()) {
                findings.add(Finding.warning(
                        SearchCodes.COLUMNS,
                        table.qualifiedName()
                                + " has no primary key, so a job refuses it unless its rule has the item key.",
                        "Add a primary key."));
            }
        }
        definition.fields().keySet().stream()
                .filter(name -> FieldNames.among(fields, name) == null)
                .forEach(name -> findings.add(Finding.warning(
                        SearchCodes.FIELDS_MISSING,
                        "No table has a column for the field " + name + ".",
                        "Check its spelling, unless the column is yet to come.")));
        if (definition.documentId().equals(IdTemplate.PLAIN)) {
            index.parts().forEach(part -> checkInstances(part, tables, findings));
        }
        return findings;
    }

    private void checkForeignKey(Table table) {
        Index.Part part = index.partOf(table);
        if (part != null && part.foreignKey() != null) {
            DocumentLayout.columns(table, SearchRule.columns(part.foreignKey()), "foreign key");
        }
    }

    /** A job compares the keys of its own source's tables, but cannot see those of another instance. */
    private void checkInstances(Index.Part part, List<Table> tables, List<Finding> findings) {
        List<String> names = tables.stream()
                .filter(table -> part.equals(index.partOf(table)))
                .map(Table::qualifiedName)
                .toList();
        if (Set.copyOf(names).size() < names.size()) {
            findings.add(Finding.warning(
                    SearchCodes.SHARED_IDS,
                    "The tables of '" + part.name()
                            + "' on several instances share their ids, so rows with equal keys overwrite each other.",
                    "If keys are not unique across them, set documentId, such as '{instance}:{db}:{shard}:{key}'."));
        }
    }
}
