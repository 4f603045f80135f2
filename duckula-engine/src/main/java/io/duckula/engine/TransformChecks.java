package io.duckula.engine;

import io.duckula.common.filter.Filter;
import io.duckula.common.filter.RuleFilters;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.rule.Rules;
import io.duckula.common.spec.PluginChoice;
import io.duckula.engine.transform.TableFilters;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.Spelling;
import io.duckula.plugin.change.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The checks of one job's filters and business plugins that need no server.
 *
 * @param report takes a finding and the member that it is about
 */
record TransformChecks(Plugins plugins, boolean hasInstance, BiConsumer<String, Finding> report) {
    void checkFilters(List<Filter> filters) {
        for (Filter filter : filters) {
            run(
                    filter.memberAmong(filters),
                    filter.isTransform()
                            ? ""
                            : "filter " + (filters.indexOf(filter) + 1) + " (" + filter.table() + "): ",
                    () -> judge(filter));
        }
    }

    void checkItems(Rules rules) {
        for (Rule rule : rules.all()) {
            run(
                    "rules",
                    rule + ": ",
                    () -> RuleFilters.of(rule).stream()
                            .flatMap(filter -> judge(filter).stream())
                            .toList());
            rule.items().keySet().stream()
                    .filter(Rules::isPluginsItem)
                    .forEach(item -> run("rules", rule + ": ", () -> judgeItem(item)));
        }
    }

    private List<Finding> judgeItem(String item) {
        List<String> declared = plugins.ruleItems(item.substring(0, item.indexOf('.')));
        if (!declared.contains(item)) {
            throw new SpecTextException(
                    "rules",
                    item,
                    0,
                    "No plugin declares the item '" + item + "'.",
                    declared.isEmpty()
                            ? "Check the plugin's name before the dot, and that it is installed."
                            : Spelling.suggest(item, declared));
        }
        return List.of();
    }

    void checkPlugins(List<PluginChoice> choices) {
        for (int index = 0; index < choices.size(); index++) {
            PluginChoice choice = choices.get(index);
            String member = "plugins." + (index + 1);
            try {
                Options options = choice.previewOptions();
                for (Finding finding : plugins.business(choice.name()).validate(options)) {
                    String option = finding.place().member();
                    report.accept(option.isEmpty() ? member : member + "." + option, finding);
                }
            } catch (DuckulaException e) {
                report.accept(member, Finding.error(e));
            }
        }
    }

    private List<Finding> judge(Filter filter) {
        List<Finding> findings = new ArrayList<>(
                plugins.business(TableFilters.PLUGIN).validate(Options.of(TableFilters.options(List.of(filter)))));
        if (!hasInstance && filter.is("sql")) {
            findings.add(Finding.error("A sql filter needs an instance to ask.", "Add the field instance."));
        }
        return findings;
    }

    private void run(String member, String subject, Supplier<List<Finding>> check) {
        Finding.attempt(check).forEach(finding -> report.accept(member, finding.prefixed(subject)));
    }
}
