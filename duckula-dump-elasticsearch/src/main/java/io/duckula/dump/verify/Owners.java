package io.duckula.dump.verify;

import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the entries of one area of a target that belong to no row. It asks every table, on every instance, that wrote there
 * when this was constructed.
 */
final class Owners {
    /**
     * An entry that no row owns.
     *
     * @param version taken before the reads that proved this; the lowest, so that it blocks no instance's later changes
     * @param keyKnown false if some table could not be asked for it
     * @param misplaced the table whose row has its key, but belongs elsewhere; or null
     * @param row the key of that row
     */
    record Unowned(
            Inspector.Entry entry,
            long version,
            boolean keyKnown,
            @Nullable TableSelection misplaced,
            @Nullable Row row) {
        private Unowned absentAt(long read) {
            return new Unowned(
                    entry, version == Change.NO_VERSION ? read : Math.min(version, read), keyKnown, misplaced, row);
        }
    }

    /**
     * One table of an instance.
     *
     * @param allJobs knows the filters of every job of that instance; a row that any of them writes owns its entry
     * @param compared null unless the table is among those that are verified
     */
    private record Owner(
            VerifySession input,
            VerifySession allJobs,
            TableSelection whole,
            Table table,
            @Nullable TableSelection compared) {}

    private final List<Owner> owners = new ArrayList<>();

    /** {@code inputs} may name an instance more than once; {@code own} is asked first. */
    Owners(String area, VerifySession own, List<VerifySession> inputs) {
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
                if (table != null
                        && input.retry(() -> input.inspector().area(table)).equals(area)) {
                    owners.add(new Owner(input, allJobs, whole, table, input.equals(own) ? selection : null));
                }
            }
        }
    }

    /** Asks every table, whatever its rule selects of it. A row that filters hold back owns nothing. */
    List<Unowned> unowned(List<Inspector.Entry> entries) {
        List<Unowned> left = entries.stream()
                .map(entry -> new Unowned(entry, Change.NO_VERSION, true, null, null))
                .toList();
        for (Owner owner : owners) {
            left = VerifySession.batches(left).stream()
                    .flatMap(batch -> ask(owner, batch).stream())
                    .toList();
        }
        return left;
    }

    private static List<Unowned> ask(Owner owner, List<Unowned> batch) {
        Inspector inspector = owner.input.inspector();
        List<Unowned> left = new ArrayList<>();
        List<Unowned> asked = new ArrayList<>();
        List<Row> keys = new ArrayList<>();
        for (Unowned each : batch) {
            Optional<Row> key = owner.input.retry(() -> Optional.ofNullable(inspector.keyOf(each.entry, owner.table)));
            if (key.isEmpty()) {
                left.add(each);
            } else if (presentColumns(key.get()).isEmpty()) {
                left.add(new Unowned(each.entry, each.version, false, each.misplaced, each.row));
            } else {
                asked.add(each);
                keys.add(key.get());
            }
        }
        keys = keyedByPresentColumns(keys);
        Lookup lookup = keys.isEmpty() ? null : owner.input.find(owner.whole, keys);
        if (lookup == null) {
            left.addAll(asked);
            return left;
        }
        Iterator<Optional<Change>> written = owner.allJobs
                .written(lookup.rows().stream().filter(Objects::nonNull).toList())
                .iterator();
        for (int i = 0; i < asked.size(); i++) {
            Unowned each = asked.get(i).absentAt(lookup.version());
            Row row = lookup.rows().get(i) == null
                    ? null
                    : written.next().map(Change::row).orElse(null);
            if (row == null) {
                left.add(each);
            } else if (!owner.input.retry(() -> inspector.isEntryOf(each.entry, row))) {
                left.add(
                        owner.compared == null
                                ? each
                                : new Unowned(each.entry, each.version, each.keyKnown, owner.compared, keys.get(i)));
            }
        }
        return left;
    }

    /** A rule may identify rows by other columns than the table's key. */
    private static List<Row> keyedByPresentColumns(List<Row> keys) {
        if (keys.isEmpty()) {
            return keys;
        }
        Table whole = keys.get(0).table();
        List<Integer> present = presentColumns(keys.get(0));
        Table table = whole.toBuilder()
                .columns(present.stream().map(whole.columns()::get).toList())
                .key(IntStream.range(0, present.size()).boxed().toList())
                .build();
        return keys.stream()
                .map(key -> Row.of(table, present.stream().map(key::textOrNull).toArray(String[]::new)))
                .toList();
    }

    private static List<Integer> presentColumns(Row key) {
        return IntStream.range(0, key.table().columns().size())
                .filter(key::isPresent)
                .boxed()
                .toList();
    }
}
