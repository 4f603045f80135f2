package io.duckula.engine;

import io.duckula.common.request.Request;
import io.duckula.common.rule.NameCase;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.text.UserInput;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Turns the tables and the condition that a command names into the scope of a request, and refuses what the source would. */
final class TableScopes {
    private TableScopes() {}

    static Request.Scope of(ResolvedJob job, List<String> patterns, String where, Duration wait) {
        Map<String, Predicate<TableName>> unmatched = new LinkedHashMap<>();
        patterns.forEach(
                text -> unmatched.put(text, matcher(text, job.config().rules().nameCase())));
        List<Predicate<TableName>> wanted = List.copyOf(unmatched.values());
        String condition = TableSelection.condition(where);
        Set<TableName> names = new LinkedHashSet<>();
        for (JobRows rows : wanted.isEmpty() && condition.isEmpty() ? List.<JobRows>of() : JobRows.of(job)) {
            try (SnapshotReader reader = rows.reader()) {
                for (TableSelection table : rows.select(
                        reader,
                        each -> wanted.isEmpty()
                                || wanted.stream().anyMatch(matches -> matches.test(TableName.of(each))))) {
                    names.add(table.name());
                    unmatched.values().removeIf(matches -> matches.test(table.name()));
                    if (!condition.isEmpty()) {
                        reader.validate(new TableSelection(table.request(), condition, null, Long.MAX_VALUE));
                    }
                }
            }
        }
        if (!unmatched.isEmpty()) {
            throw new InvalidInputException(
                    UserInput.quote(unmatched.keySet().iterator().next()) + " is not among the tables of " + job.key()
                            + ".",
                    "Write DATABASE.TABLE; `duckula schema TASK_ID` lists them.");
        }
        return new Request.Scope(
                wanted.isEmpty() ? List.of() : List.copyOf(names), condition, "", Map.of(), wait.toSeconds());
    }

    private static Predicate<TableName> matcher(String text, NameCase nameCase) {
        if (!text.contains(".") && !text.contains("`")) {
            return name -> name.table().equals(text) || (name.table().equalsIgnoreCase(text) && nameCase.isIgnored());
        }
        TablePattern pattern = TablePattern.parse(text).withCase(nameCase);
        return name -> pattern.matches(name);
    }
}
