package io.duckula.filter;

import io.duckula.filter.expression.ValueCache;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies filters and transforms to every table that it is given; the host picks the tables. The options are {@code N.kind},
 * {@code N.column} and {@code N.value} for each N from 1, and {@code routing}: the columns, besides the key, by which the
 * target places a row. The mask {@code hash} needs {@code hashKey}, a secret. A step of a
 * transform also has {@code N.transform}, its member in the spec, and may have {@code N.type}.
 */
public final class FilterPlugin implements BusinessPlugin {
    @Override
    public String name() {
        return "filter";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public List<Finding> validate(Options options) {
        try {
            new FilterSet(options);
            return List.of();
        } catch (DuckulaException e) {
            return List.of(Finding.error(e));
        }
    }

    @Override
    public Transformer create(Options options, PluginContext context) {
        ValueCache values = new ValueCache();
        Transformer chain = Stage.chain(new FilterSet(options, values).requireKey()).stream()
                .map(stage -> stage.open(context))
                .reduce((first, next) ->
                        (change, output) -> first.transform(change, passed -> next.transform(passed, output)))
                .orElse((change, output) -> output.accept(change));
        return (change, output) -> {
            try {
                chain.transform(change, output);
            } finally {
                values.clear();
            }
        };
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables, PluginContext context) {
        FilterSet filters = new FilterSet(options);
        List<Finding> findings = new ArrayList<>();
        List<Stage> stages = Stage.chain(filters);
        for (Table table : tables) {
            Table shown = table;
            for (Stage stage : stages) {
                shown = stage.check(shown, findings);
            }
        }
        for (SqlCondition query : filters.queries()) {
            tables.stream().findFirst().ifPresent(table -> findings.add(query.tryOut(table, context)));
        }
        return findings;
    }
}
