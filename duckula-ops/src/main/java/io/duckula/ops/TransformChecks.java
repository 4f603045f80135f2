package io.duckula.ops;

import io.duckula.common.filter.Filter;
import io.duckula.common.filter.RuleFilters;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.rule.Rules;
import io.duckula.common.spec.PluginChoice;
import io.duckula.common.text.Typed;
import io.duckula.ops.wiring.TableFilters;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an apply can tell of one job's filters and business plugins.
 *
 * @param report takes a finding and the member that it is about
 */
record TransformChecks(Plugins plugins, boolean hasInstance, BiConsumer<String, Finding> report) {
    private static final Pattern ONE_TABLE = Pattern.compile("(\\w*[^\\W_])\\.(\\w*[^\\W_])");

    static boolean hasItems(Rules rules) {
        return rules.all().stream()
                .anyMatch(rule -> !rule.items().getOrDefault("filter", "").matches("[\\s\\[\\]]*"));
    }

    /** {@code rules} are the job's own or inherited ones. */
    void checkFilters(List<Filter> filters, Rules rules) {
        for (int index = 0; index < filters.size(); index++) {
            Filter filter = filters.get(index);
            String member = "filters." + (index + 1);
            String subject = "filter " + (index + 1) + " (" + filter.table() + "): ";
            run(member, subject, () -> judge(filter));
            run(member, subject, () -> findTable(filter, rules));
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
        }
    }

    void checkPlugins(List<PluginChoice> choices) {
        for (int index = 0; index < choices.size(); index++) {
            PluginChoice choice = choices.get(index);
            String member = "plugins." + (index + 1);
            try {
                Options options = choice.previewOptions();
                for (Finding finding : plugins.business(choice.name()).validate(options)) {
                    String option = SpecChecks.subject(finding, options);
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
        if (!hasInstance && Typed.fold(filter.kind()).equals("sql")) {
            findings.add(Finding.error("A sql filter needs an instance to ask.", "Add the member instance."));
        }
        return findings;
    }

    /** A misspelt name would leave the table that was meant unfiltered. */
    private static List<Finding> findTable(Filter filter, Rules rules) {
        Matcher name = ONE_TABLE.matcher(filter.table());
        return name.matches() && rules.match(name.group(1), name.group(2)) == null
                ? List.of(Finding.warning(
                        "No rule picks this table, so the filter does nothing.",
                        "Check its spelling and letter case, or remove the filter."))
                : List.of();
    }

    private void run(String member, String subject, Supplier<List<Finding>> check) {
        List<Finding> findings;
        try {
            findings = check.get();
        } catch (DuckulaException e) {
            findings = List.of(Finding.error(e));
        }
        findings.forEach(finding -> report.accept(member, finding.prefixed(subject)));
    }
}
