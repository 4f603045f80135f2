package io.duckula.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.duckula.common.job.LocalJob;
import io.duckula.common.rule.Rules;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.dump.document.AssembledRow;
import io.duckula.dump.document.Embeds;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.IndexTables;
import io.duckula.engine.job.JobDocuments;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.OpenTransforms;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a job or an index would make of some rows that the source has now. It changes nothing, and shows no value that a filter hides. */
public final class Preview {
    public static final int DEFAULT_ROWS = 3;
    public static final int MOST_ROWS = 100;

    private static final int MOST_TABLES = 10;
    private static final int MOST_READ = 1000;
    private static final int LONGEST_VALUE = 1000;

    /**
     * The first rows of one table.
     *
     * @param read how many were read to find these
     * @param heldBack how many of those a filter does not pass
     */
    public record Sample(String table, int read, int heldBack, List<Result> rows) {}

    /**
     * One row as it would be sent, or the reason why it would be a bad row.
     *
     * @param to the rule's items that say where it goes, with their templates filled in
     */
    public record Result(
            Map<String, String> to,
            @Nullable ObjectNode row,
            @Nullable String error) {
        /** The items in one line. */
        public String destination() {
            return to.entrySet().stream()
                    .map(item -> item.getKey() + " " + item.getValue())
                    .collect(Collectors.joining(", "));
        }
    }

    private final EngineContext engine;
    private final SpecKey key;

    Preview(SpecKey key, EngineContext engine) {
        this.key = key;
        this.engine = engine;
    }

    public static boolean suits(Kind kind) {
        return kind == Kind.INDEX || (kind.isJob() && kind != Kind.OFFLINE);
    }

    /**
     * Samples of the first ten tables, those with transforms first.
     *
     * @param pattern {@code DATABASE.TABLE} as in filters, or empty for all tables
     * @throws InvalidInputException if it has no such table
     */
    public List<Sample> run(String pattern, int rows) {
        if (!suits(key.kind()) || rows < 1 || rows > MOST_ROWS) {
            throw new InvalidInputException(
                    "A preview shows 1 to " + MOST_ROWS + " rows of a task, a consumer, a dump or an index.",
                    "Correct the kind or the number.");
        }
        Predicate<Table> wanted = pattern.isEmpty() ? table -> true : matching(TablePattern.parse(pattern));
        List<Sample> samples = engine.specs().get(key) instanceof IndexSpec index
                ? ofIndex(index, wanted, rows)
                : ofJob(ResolvedJob.of(key, engine), wanted, rows);
        if (samples.isEmpty()) {
            throw new InvalidInputException(
                    key + " has no table" + (pattern.isEmpty() ? "" : " " + UserInput.quote(pattern))
                            + " that can be read now.",
                    "Check the tables' names with `duckula check`. A consumer needs a task that writes its topic.");
        }
        return samples;
    }

    private static Predicate<Table> matching(TablePattern pattern) {
        return table -> pattern.matches(table);
    }

    /** The documents pass the filters of a job that writes them, if there is one. */
    private List<Sample> ofIndex(IndexSpec index, Predicate<Table> wanted, int rows) {
        Optional<ResolvedJob> writer = Stream.of(Kind.TASK, Kind.CONSUMER, Kind.DUMP)
                .flatMap(kind -> engine.specs().keys(kind).stream())
                .map(job -> ResolvedJob.of(job, engine))
                .filter(job -> job.indexes().specs().stream()
                        .anyMatch(each -> each.id().equals(index.id())))
                .findFirst();
        if (writer.isPresent()) {
            return ofJob(
                    writer.get(),
                    wanted.and(table -> index.id().equals(table.rule().item("index"))),
                    rows);
        }
        InstanceSpec instance =
                engine.specs().get(InstanceSpec.class, index.instances().get(0));
        try (SnapshotReader reader = JobDocuments.readerOf(
                new Embeds(List.of(index)),
                List.of(),
                instance,
                engine.source(instance).unversioned().reader())) {
            return IndexTables.read(index, instance, engine).stream()
                    .filter(wanted)
                    .limit(MOST_TABLES)
                    .map(table -> sample(reader, table, List.of(), instance.id(), rows))
                    .toList();
        }
    }

    private List<Sample> ofJob(ResolvedJob job, Predicate<Table> wanted, int rows) {
        List<Sample> samples = new ArrayList<>();
        for (JobRows input : JobRows.of(job)) {
            try (SnapshotReader reader = input.reader();
                    OpenTransforms opened = new OpenTransforms(engine, new LocalJob("preview").context())) {
                List<Transformer> stages = opened.of(input.path());
                input.tablesWithOutboxes(input.catalog(reader)).stream()
                        .filter(wanted)
                        .sorted(Comparator.comparing(
                                table -> job.transforms().filters().of(table).isEmpty()))
                        .limit(MOST_TABLES - samples.size())
                        .forEach(table -> samples.add(
                                sample(reader, table, stages, input.instance().id(), rows)));
            }
        }
        return samples;
    }

    private Sample sample(SnapshotReader reader, Table table, List<Transformer> stages, String instance, int most) {
        List<Result> results = new ArrayList<>();
        AtomicInteger read = new AtomicInteger();
        AtomicInteger heldBack = new AtomicInteger();
        TableSelection all = key.kind() == Kind.DUMP
                ? TableSelection.of(TableName.of(table), table.rule())
                : TableSelection.allRows(TableRequest.like(table));
        TableSelection first =
                new TableSelection(all.request(), all.condition(), all.startId(), Math.min(all.maxRows(), MOST_READ));
        reader.read(Chunk.of(first), Long.MAX_VALUE, (version, row) -> {
            read.incrementAndGet();
            try {
                List<Change> sent = Transforms.pass(
                        Change.of(Operation.INSERT, null, row, Origin.of(System.currentTimeMillis(), "", ""), version),
                        stages);
                heldBack.addAndGet(sent.isEmpty() ? 1 : 0);
                sent.forEach(change ->
                        results.add(new Result(destination(change.row(), instance), shown(change.row()), null)));
            } catch (BadRowException refused) {
                results.add(new Result(Map.of(), null, refused.getMessage()));
            }
            return results.size() < most;
        });
        return new Sample(table.qualifiedName(), read.get(), heldBack.get(), results);
    }

    private static Map<String, String> destination(Row row, String instance) {
        Table table = row.table();
        Map<String, String> items = new LinkedHashMap<>();
        for (String item : List.of("topic", "index", "dbtb", "key", "channel", "routing")) {
            String text = table.rule().item(item);
            if (text != null) {
                Template name = Template.parseKeepingBraces(text)
                        .forTable(table.database(), table.name(), instance, value -> value);
                items.put(item, name.fill(row, name.columnsOf(table), value -> value));
            }
        }
        return items;
    }

    private static ObjectNode shown(Row row) {
        ObjectNode json = AssembledRow.toJson(row);
        if (Rules.isOutbox(row.table().rule())) {
            json.retain(row.table()
                    .columns()
                    .get(row.table().indexOf(requireNonNull(row.table().rule().item(Rules.PAYLOAD))))
                    .name());
        }
        shorten(json);
        return json;
    }

    private static void shorten(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties().stream()
                    .filter(field -> field.getValue().isTextual()
                            && field.getValue().textValue().length() > LONGEST_VALUE)
                    .forEach(field -> field.setValue(
                            TextNode.valueOf(field.getValue().textValue().substring(0, LONGEST_VALUE) + "…")));
        }
        node.forEach(Preview::shorten);
    }
}
