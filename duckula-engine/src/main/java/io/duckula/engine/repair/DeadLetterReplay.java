package io.duckula.engine.repair;

import io.duckula.common.JobCodes;
import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.deadletter.ParkedChange;
import io.duckula.common.deadletter.ParkedMessage;
import io.duckula.common.pipeline.MergePiece;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.request.Cause;
import io.duckula.common.request.RequestResult;
import io.duckula.common.reread.CurrentRowReader;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.text.MessageLimits;
import io.duckula.consumer.RecordDecoder;
import io.duckula.dump.repair.CauseQueue;
import io.duckula.dump.repair.Inventory;
import io.duckula.dump.repair.RequestRun;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.DeadLetterMasks;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sends dead letters again, oldest first, and removes each that the target takes. A parked row is old by now. Where rows replace
 * each other, the row is therefore read again. A log gets the letter as it is, and then the row if that has changed since.
 */
final class DeadLetterReplay implements MergePiece.Refusals {
    private static final int LETTER_BYTES = 64 << 10;
    private static final int LONGEST_LINE = 600;

    private final ResolvedJob job;
    private final RequestRun run;
    private final @Nullable SnapshotReader reader;
    private final @Nullable List<Transformer> stages;
    private final Function<TableName, @Nullable List<Transformer>> stagesOfRead;
    private final Map<Table, Table> tables = new HashMap<>();
    private final ColumnNames upstreamNames;
    private @Nullable RecordDecoder decoder;
    private volatile @Nullable DuckulaException refusal;

    private DeadLetterReplay(
            ResolvedJob job,
            RequestRun run,
            @Nullable SnapshotReader reader,
            @Nullable List<Transformer> stages,
            Function<TableName, @Nullable List<Transformer>> stagesOfRead) {
        this.stagesOfRead = stagesOfRead;
        this.job = job;
        this.run = run;
        this.reader = reader;
        this.stages = stages;
        this.upstreamNames = new ColumnNames(job.upstreamPaths());
    }

    /** Replays the letters of {@code job} through the pipeline of {@code writer}. */
    static RequestResult run(ResolvedJob job, ResolvedJob writer, PluginContext context, RequestRun run) {
        InstanceSpec instance = job.config().instance();
        Map<JobRows, OwnStages> upstream = new LinkedHashMap<>();
        try (SnapshotReader reader = instance == null ? null : job.documents().reader(instance);
                OwnStages stages = OwnStages.of(new JobRows(job, null), writer, context)) {
            if (reader != null) {
                run.onStop(reader::close);
            }
            // A consumer's letter has passed the filters of the task before it, and a row that is read again must pass
            // them too.
            job.upstream().stream()
                    .map(task -> new JobRows(job, task))
                    .forEach(rows -> upstream.put(rows, OwnStages.of(rows, writer, context)));
            Function<TableName, @Nullable List<Transformer>> ofRead = table -> upstream.entrySet().stream()
                    .filter(input -> input.getKey().ruleOf(table) != null)
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(stages)
                    .all();
            return new DeadLetterReplay(job, run, reader, stages.all(), ofRead).replay(job.letters(context));
        } finally {
            upstream.values().forEach(OwnStages::close);
        }
    }

    private RequestResult replay(DeadLetters letters) {
        List<String> lines = new ArrayList<>();
        long kept = 0;
        for (DeadLetters.Stored stored : letters.list()) {
            ParkedChange change = stored.letter().change();
            if (change != null && !run.request().scope().includes(new TableName(change.database(), change.table()))) {
                continue;
            }
            String reason = send(stored.letter());
            if (reason == null && !run.commit()) {
                throw new RetriableException(
                        JobCodes.INTERRUPTED,
                        "The target has lost a replayed row.",
                        "Nothing needs doing: it is sent again.");
            }
            reason = reason != null || letters.remove(stored) ? reason : "The job parked it again meanwhile.";
            kept += reason == null ? 0 : 1;
            String name = stored.letter().name();
            lines.add(MessageLimits.shorten(
                    reason == null ? "replayed " + name : "kept " + name + ": " + reason, LONGEST_LINE));
        }
        return kept == 0
                ? RequestResult.finished(run.now(), lines.size(), null, lines)
                : RequestResult.failed(
                        run.now(),
                        new FatalException(
                                JobCodes.DEAD_LETTER_KEPT,
                                kept + " of " + lines.size() + " dead letters of " + job.key()
                                        + " could not be delivered, and are kept.",
                                "Fix what refuses them and replay again, or drop them with --discard."),
                        lines);
    }

    /** Returns why the letter stays, or null. */
    private @Nullable String send(DeadLetter letter) {
        refusal = null;
        try {
            ParkedChange parked = letter.change();
            if (parked == null) {
                decode(letter).forEach(this::sendDecoded);
            } else {
                Rule rule = job.config().rules().match(parked.database(), parked.table());
                if (rule == null) {
                    throw new BadRowException(
                            JobCodes.DEAD_LETTER_KEPT,
                            "No rule of the job picks its table any more.",
                            "Add one, or discard the letter.");
                }
                // A row that is read again has passed no filter, so it must come under the plain rule.
                send(
                        restore(parked, DeadLetterMasks.ruleFor(parked, rule)),
                        restore(DeadLetterMasks.forLookup(parked), rule));
            }
        } catch (BadRowException unfit) {
            refusal = unfit;
        }
        DuckulaException refused = refusal;
        if (refused instanceof FatalException) {
            throw refused;
        }
        return refused == null ? null : refused.describe();
    }

    /** A row that documents embed has no entry of its own. */
    private void sendDecoded(Change change) {
        TableName table = TableName.of(change.table());
        List<TableName> roots = job.documents()
                .rootsOf(
                        List.of(table),
                        new Inventory(job.engine().job(job.key()).readOnlyStore()).all());
        if (!roots.isEmpty()) {
            job.engine()
                    .job(job.key())
                    .requests()
                    .add(CauseQueue.repairOf(
                            DocumentCauses.forRoots(
                                    Cause.CASCADE, "A dead letter of " + table + " was replayed.", roots),
                            run.now()));
        }
        if (job.ruleOf(table) != null) {
            send(change, change);
        }
    }

    private void send(Change asParked, Change forLookup) {
        boolean inLog = job.isLog(asParked.table().rule());
        boolean hasRow = asParked.operation() != Operation.DDL;
        if (reader != null && hasRow && (!inLog || asParked.needsLookup())) {
            sendCurrent(forLookup, reader, !inLog, current -> true);
            return;
        }
        boolean versioned = job.config().targetKind(job.engine().plugins()) == TargetKind.VERSIONED
                && asParked.version() != Change.NO_VERSION;
        if (hasRow && !inLog && (!versioned || asParked.needsLookup())) {
            throw new BadRowException(
                    Code.NEEDS_INSTANCE,
                    "Its row must be read from the source again, and the job has no instance.",
                    "Give the consumer the field instance.");
        }
        merge(Long.MAX_VALUE, Change.NO_VERSION, asParked, List.of(asParked), stages);
        if (reader != null
                && hasRow
                && refusal == null
                && !asParked.table().key().isEmpty()
                && !Rules.isOutbox(asParked.table().rule())) {
            sendCurrent(
                    forLookup,
                    reader,
                    false,
                    current -> !isSameOnceFiltered(asParked, current.get(current.size() - 1)));
        }
    }

    private void sendCurrent(Change stale, SnapshotReader source, boolean keyed, Predicate<List<Change>> isNeeded) {
        boolean delivered;
        do {
            long low = source.version();
            List<Change> current = new CurrentRowReader(source, keyed, false)
                    .reread(List.of(upstreamNames.asInSource(stale)))
                    .get(0)
                    .changes();
            delivered = !isNeeded.test(current)
                    || merge(low, source.version(), stale, current, stagesOfRead.apply(TableName.of(stale.table())));
        } while (!delivered);
    }

    /** A letter holds its row as the masks have left it. */
    private boolean isSameOnceFiltered(Change parked, Change current) {
        try (Transformer filters = job.transforms().openFilters(run.context())) {
            return valuesAfter(parked, filters).equals(valuesAfter(current, filters));
        }
    }

    private static Map<String, Optional<String>> valuesAfter(Change change, Transformer filters) {
        Map<String, Optional<String>> values = new HashMap<>();
        for (Change filtered : Transforms.pass(change, List.of(filters))) {
            Row row = filtered.after();
            for (int column = 0; row != null && column < row.table().columns().size(); column++) {
                values.put(row.table().columnName(column), Optional.ofNullable(row.textOrNull(column)));
            }
        }
        return values;
    }

    private boolean merge(
            long low, long high, Change letter, List<Change> changes, @Nullable List<Transformer> through) {
        return run.merge(MergePiece.ofRows(
                low, high, new MergePiece.Rows(TableName.of(letter.table()), changes, LETTER_BYTES, through, this)));
    }

    private List<Change> decode(DeadLetter letter) {
        ParkedMessage message = letter.message();
        if (message == null) {
            throw new BadRowException(
                    JobCodes.DEAD_LETTER_KEPT,
                    "The record was too large to keep, so only the topic has it.",
                    "Produce it anew, or repair the target with a resync; then discard the letter.");
        }
        if (decoder == null) {
            decoder = job.decoder(run.context());
        }
        return decoder.decode(message.restore(job.engine().specs().secrets()), letter.position());
    }

    private Change restore(ParkedChange change, Rule rule) {
        return change.restore(tables.computeIfAbsent(change.table(rule), table -> table));
    }

    @Override
    public void refuse(Change change, DuckulaException failure) {
        refusal = failure instanceof BadRowException badRow
                ? PipelineFailures.redacted(badRow, change)
                : PipelineFailures.stopAt(change, failure);
    }

    @Override
    public boolean hasGivenUp() {
        return run.isEnding();
    }
}
