package io.duckula.filter;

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
 * Applies filters to every table that it is given; the host picks the tables. The options are {@code N.kind},
 * {@code N.column} and {@code N.value} for each N from 1, and {@code routing}: the columns, besides the key, by which the
 * target places a row. The mask {@code hash} needs {@code hashKey}, a secret.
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
        return new FilterTransformer(new FilterSet(options).requireKey(), context);
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables, PluginContext context) {
        FilterSet filters = new FilterSet(options);
        List<Finding> findings = new ArrayList<>();
        for (Table table : tables) {
            findings.addAll(new FilteredTable(table, filters).findings());
        }
        for (SqlCondition query : filters.queries()) {
            tables.stream().findFirst().ifPresent(table -> findings.add(query.tryOut(table, context)));
        }
        return findings;
    }
}
