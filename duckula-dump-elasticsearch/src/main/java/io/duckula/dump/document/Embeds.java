package io.duckula.dump.document;

import io.duckula.common.rule.Rules;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.catalog.TableSummary;
import io.duckula.common.spec.Embed;
import io.duckula.common.spec.IndexSpec;
import io.duckula.plugin.change.Rule;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Those of a job's indexes whose documents embed rows of other tables. Immutable. */
public record Embeds(List<IndexSpec> indexes) {
    /** That of every embedded row. */
    static final Rule RULE = Rule.of(Map.of(Rules.EMBEDDED, "true"));

    public Embeds {
        indexes = indexes.stream().filter(index -> !index.embeds().isEmpty()).toList();
    }

    public boolean isEmpty() {
        return indexes.isEmpty();
    }

    /** The index whose documents the rows of a table become under a rule; null if they stay plain rows. */
    public @Nullable IndexSpec indexOf(TableName table, @Nullable Rule rule) {
        return rule == null
                ? null
                : indexes.stream()
                        .filter(index -> index.id().equals(rule.item("index"))
                                && index.parts().get(0).matches(table.database(), table.table()))
                        .findFirst()
                        .orElse(null);
    }

    private Stream<Embed> all() {
        return indexes.stream().flatMap(index -> index.embeds().stream()).flatMap(Embed::andBelow);
    }

    /** Whether some document may embed rows of this table. */
    public boolean includes(TableName table) {
        return all().anyMatch(embed -> embed.table().matches(table));
    }

    public boolean mayIncludeDatabase(String database) {
        return all().anyMatch(embed -> embed.table().rules().mayMatchDatabase(database));
    }

    /** The job's rules, with the embedded tables captured too. */
    public Rules capturedBy(Rules rules) {
        return rules.embedding(all().map(Embed::table).distinct().toList());
    }

    /**
     * Whether the change of a parent leads to every document that its cascade to a child alters, so that the cascade needs no repair. That
     * holds where the two are joined by the very same foreign key, wherever the child's rows are in a document.
     *
     * @param parentIsWhole whether no filter keeps rows of the parent out, by whose key the documents would have to be found
     */
    public boolean follows(TableName child, TableSummary.Link key, boolean parentIsWhole) {
        return indexes.stream().allMatch(index -> {
            TablePattern root = index.parts().get(0).table();
            return (!root.matches(child) || (parentIsWhole && refersTo(index.embeds(), key)))
                    && follows(root, index.embeds(), child, key, parentIsWhole);
        });
    }

    private static boolean follows(
            TablePattern above, List<Embed> embeds, TableName child, TableSummary.Link key, boolean parentIsWhole) {
        return embeds.stream()
                .allMatch(embed -> (!embed.table().matches(child)
                                || (above.matches(key.parent()) && areSame(embed.foreignKey(), key.columns()))
                                || (parentIsWhole && refersTo(embed.embeds(), key)))
                        && follows(embed.table(), embed.embeds(), child, key, parentIsWhole));
    }

    private static boolean refersTo(List<Embed> embeds, TableSummary.Link key) {
        return embeds.stream()
                .anyMatch(embed -> embed.table().matches(key.parent()) && areSame(embed.via(), key.columns()));
    }

    private static boolean areSame(List<String> columns, List<String> others) {
        return columns.size() == others.size()
                && columns.stream().allMatch(column -> others.stream().anyMatch(column::equalsIgnoreCase));
    }
}
