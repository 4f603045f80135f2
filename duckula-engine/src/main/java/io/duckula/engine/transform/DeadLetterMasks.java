package io.duckula.engine.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.deadletter.DeadLetterMasking;
import io.duckula.common.deadletter.ParkedChange;
import io.duckula.common.deadletter.ParkedMessage;
import io.duckula.common.filter.Filter;
import io.duckula.common.rule.Rules;
import io.duckula.common.secret.Secrets;
import io.duckula.common.text.UserInput;
import io.duckula.dump.document.AssembledRow;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores a parked row as the job's filters leave it, if they hide any of its columns. The letter lists the filters that it
 * has passed, so that a replay applies only those that were added since. Safe from any thread.
 */
public record DeadLetterMasks(Transforms job, Secrets secrets, PluginContext context) implements DeadLetterMasking {
    /** The rule of a parked row, which tells {@link TableFilters} the filters that the row has passed. */
    record Filtered(Rule rule, List<String> passed) implements Rule {
        @Override
        public Map<String, String> items() {
            return rule.items();
        }
    }

    /** The rule under which to restore a parked row that is sent as it is. */
    public static Rule ruleFor(ParkedChange change, Rule rule) {
        ParkedChange.Filtering filtering = change.filtering();
        return filtering == null ? rule : new Filtered(rule, filtering.filters());
    }

    /** A parked row without its masked values, for looking it up: the source never held those. */
    public static ParkedChange forLookup(ParkedChange change) {
        ParkedChange.Filtering filtering = change.filtering();
        return filtering == null
                ? change
                : change.without(column -> filtering.masked().stream().anyMatch(column::equalsIgnoreCase));
    }

    static String digest(Filter filter) {
        String text = String.join("\0", UserInput.fold(filter.kind()), filter.column(), filter.value());
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    @Override
    public ParkedChange of(Change refused) {
        // A document is read again at its replay, and what it embeds has not passed the masks.
        Change change = AssembledRow.withoutEmbeds(refused);
        return hidesColumns(change.table()) ? filter(change, null) : ParkedChange.of(change, null);
    }

    @Override
    public ParkedChange of(ParkedChange parked) {
        Rule rule = job.config().rules().match(parked.database(), parked.table());
        Table table = parked.table(ruleFor(parked, rule == null ? Rule.of(Map.of()) : rule));
        if (!hidesColumns(table)) {
            return parked;
        }
        ParkedChange masked = filter(parked.restore(table), parked.filtering());
        // The letter may be all that is left of its row, and a filter that does not fit must not destroy it.
        boolean canBeReadAgain = !parked.key().isEmpty() && job.config().instance() != null;
        return masked.whole() || !parked.whole() || canBeReadAgain ? masked : parked;
    }

    @Override
    public ParkedMessage of(ParkedMessage message) {
        return Transforms.allFilters(job.config()).anyMatch(Filter::hidesColumns) ? message.sealed(secrets) : message;
    }

    private boolean hidesColumns(Table table) {
        return job.filters().of(table).stream().anyMatch(Filter::hidesColumns);
    }

    /** A row that the filters do not turn into exactly one keeps only the columns that place it. */
    private ParkedChange filter(Change change, ParkedChange.@Nullable Filtering earlier) {
        List<Filter> filters = job.filters().of(change.table()).stream()
                .filter(filter -> !filter.isTransform())
                .toList();
        ParkedChange.Filtering filtering = new ParkedChange.Filtering(
                join(
                        earlier == null ? List.of() : earlier.filters(),
                        filters.stream().map(DeadLetterMasks::digest)),
                join(
                        earlier == null ? List.of() : earlier.masked(),
                        filters.stream()
                                .filter(filter -> filter.is("mask") && filter.hidesColumns())
                                .map(Filter::column)));
        List<Change> results;
        try (Transformer stage = job.openFilters(context, filter -> !filter.isTransform())) {
            try {
                results = Transforms.pass(change, List.of(stage));
            } catch (BadRowException | FatalException refused) {
                results = List.of();
            }
        }
        if (results.size() == 1) {
            return withoutDropped(ParkedChange.of(results.get(0), filtering), change.table());
        }
        ParkedChange all = ParkedChange.of(change, filtering);
        List<String> placing = join(all.key(), job.filters().routing(change.table()).stream());
        return all.without(column -> placing.stream().noneMatch(column::equalsIgnoreCase));
    }

    private static List<String> join(List<String> first, Stream<String> more) {
        return Stream.concat(first.stream(), more).distinct().toList();
    }

    /** A letter passes the transforms when it is replayed. What they drop is left out of it now, if its row can be read again. */
    private ParkedChange withoutDropped(ParkedChange letter, Table table) {
        List<Filter> steps = job.filters().of(table);
        Predicate<String> dropped = column -> ColumnNames.sent(column, steps).isEmpty();
        return table.columnNames().stream().anyMatch(dropped)
                        && !letter.key().isEmpty()
                        && job.config().instance() != null
                        && !Rules.isOutbox(table.rule())
                ? letter.without(dropped)
                : letter;
    }
}
