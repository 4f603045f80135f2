package io.duckula.dump.verify;

import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Sorts the tables of all instances into the areas of a target.
 *
 * @param inputs may name an instance more than once; {@code own} is asked first
 * @param dropped tables of that instance which are gone
 */
record Areas(VerifySession own, List<VerifySession> inputs, List<Table> dropped) {
    /** By each area's name, the tables that write there now. */
    Map<String, Owners> list() {
        Map<String, List<Owners.Owner>> areas = new LinkedHashMap<>();
        Set<List<Object>> seen = new HashSet<>();
        for (VerifySession input :
                Stream.concat(Stream.of(own), inputs.stream()).toList()) {
            VerifySession allJobs = inputs.stream()
                    .filter(each -> each.instance().equals(input.instance()))
                    .findFirst()
                    .orElse(input);
            for (TableSelection selection : input.tables()) {
                Rule rule = selection.request().rule();
                TableSelection whole = TableSelection.whole(selection.name(), rule);
                Table table = seen.add(List.of(input.instance(), selection.name(), rule.items()))
                        ? input.describe(whole)
                        : null;
                if (table != null) {
                    add(areas, new Owners.Owner(input, allJobs, whole, table, input.equals(own) ? selection : null));
                }
            }
        }
        dropped.forEach(table -> add(areas, new Owners.Owner(own, own, null, table, null)));
        Map<String, Owners> owners = new LinkedHashMap<>();
        areas.forEach((name, tables) ->
                owners.put(name, new Owners(name, tables, table -> name.equals(own.area(table)))));
        return owners;
    }

    /** The tables that write to an area now, of which there may be none. */
    Owners of(Area area) {
        return list().getOrDefault(area.name(), new Owners(area.name(), List.of(), area.contains()));
    }

    private static void add(Map<String, List<Owners.Owner>> areas, Owners.Owner owner) {
        String area = owner.input().area(owner.table());
        if (area != null) {
            areas.computeIfAbsent(area, unused -> new ArrayList<>()).add(owner);
        }
    }

    /** Has the next list describe each table anew. */
    void forgetDefinitions() {
        own.forgetDefinitions();
        inputs.forEach(VerifySession::forgetDefinitions);
    }
}
