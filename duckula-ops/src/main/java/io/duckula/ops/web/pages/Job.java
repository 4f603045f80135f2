package io.duckula.ops.web.pages;

import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.Completion;
import io.duckula.common.job.JobHistory;
import io.duckula.common.job.JobProcess;
import io.duckula.common.job.JobState;
import io.duckula.common.job.LocalStatus;
import io.duckula.common.job.Warning;
import io.duckula.common.pipeline.TableCounts;
import io.duckula.common.request.RequestStatus;
import io.duckula.common.source.TaskStream;
import io.duckula.common.source.TrackedSchema;
import io.duckula.common.source.catalog.TrackedTable;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.engine.VerifyHistory;
import io.duckula.ops.monitor.BackgroundRun;
import io.duckula.ops.monitor.JobSummary;
import io.duckula.ops.monitor.Trouble;
import io.duckula.ops.web.base.ConsolePart;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.ActivationRequestParameter;
import org.apache.tapestry5.annotations.Cached;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** One job, and all that an operator can do to it. The parameter {@code tab} picks the part that is shown. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class Job extends ConsolePart {
    private static final int LOG_LINES = 300;
    private static final int MOST_RUNS = 3;
    private static final int MOST_SCHEMA_VERSIONS = 100;

    @ActivationRequestParameter
    private @Nullable String tab;

    @Property(write = false)
    SpecKey key;

    @Property(write = false)
    JobSummary summary;

    @Property(write = false)
    List<BackgroundRun> runs;

    @Property
    String name;

    @Property
    Warning warning;

    @Property
    TaskStream.PastPosition position;

    @Property
    TrackedSchema.Version version;

    @Property
    VerifyHistory.Result result;

    @Property
    DeadLetters.Stored letter;

    @Property
    JobHistory.Event happening;

    void onActivate(EventContext context) {
        try {
            if (context.getCount() != 2) {
                throw new NotFoundException();
            }
            key = new SpecKey(
                    Kind.parse(String.valueOf(context.get(String.class, 0))),
                    String.valueOf(context.get(String.class, 1)));
            engine().job(key);
        } catch (InvalidInputException noSuchJob) {
            throw new NotFoundException();
        }
    }

    Object @Nullable [] onPassivate() {
        return key == null ? null : new Object[] {key.kind().label(), key.id()};
    }

    void setupRender() {
        summary = services().board().read(key);
        runs = latestRuns();
    }

    void onStart() {
        change("start", () -> services().fleet().start(key));
    }

    void onStop() {
        change("stop", () -> services().fleet().stop(key));
    }

    void onRestart() {
        change("restart", () -> services().fleet().restart(key));
    }

    void onMove() {
        String to = UserInput.trim(input("position"));
        attempt(
                "move " + key + " to " + to,
                () -> messages()
                        .format("moved", engine().history(key.id()).move(to).text()));
    }

    void onClear(String warningKey) {
        change(
                "clear the warning " + warningKey + " of",
                () -> engine().job(key).clearWarnings(warningKey));
    }

    void onVerify(String dump) {
        begin("verify", new SpecKey(Kind.DUMP, dump), job -> services().runs().verify(job, false));
    }

    void onRepair(String dump) {
        begin("repair", new SpecKey(Kind.DUMP, dump), job -> services().runs().verify(job, true));
    }

    void onVerifyTask() {
        begin("verify", key, job -> services().runs().verify(job, false));
    }

    void onRepairTask() {
        begin("repair", key, job -> services().runs().verify(job, true));
    }

    void onCancel(String id) {
        change("cancel the request " + id + " of", () -> engine().requests(key).cancel(id));
    }

    void onReindex(String index) {
        begin(
                "reindex",
                new SpecKey(Kind.INDEX, index),
                subject -> services().runs().reindex(index));
    }

    void onResync() {
        begin("resync", key, job -> services().runs().resync(job, List.of(), ""));
    }

    void onReplay() {
        begin("replay the dead letters of", key, services().runs()::replay);
    }

    void onDiscard(long through) {
        change("discard the dead letters of", () -> engine().requests(key).discardDeadLetters(through));
    }

    @Nullable
    Object onDelete() {
        change("delete", () -> engine().delete(key));
        return services().specs().find(key) == null ? link("Specs", key.kind().label()) : null;
    }

    /** The page itself shows what becomes of it. A notice would stay beside that, and soon be untrue. */
    private void change(String action, Runnable change) {
        attempt(action + " " + key, () -> {
            change.run();
            return "";
        });
    }

    private void begin(String action, SpecKey subject, Consumer<SpecKey> run) {
        attempt("begin to " + action + " " + subject, () -> {
            run.accept(subject);
            return "";
        });
    }

    @Cached
    public List<String> getTabs() {
        return Stream.of("summary", "position", "schema", "verify", "letters", "row", "history", "log")
                .filter(part -> !part.equals("row") || isOperator())
                .filter(part -> !part.equals("position") || isTask())
                .filter(part -> !part.equals("schema")
                        || (isTask() && hasLogFiles(summary.endpoints().source())))
                .toList();
    }

    public boolean shows(String part) {
        return part.equals(tab != null && getTabs().contains(tab) ? tab : "summary");
    }

    public @Nullable String getCurrent() {
        return shows(name) ? "page" : null;
    }

    /** What is wrong with the job, other than its error and its warnings. */
    public List<String> getOtherTroubles() {
        Stream<String> troubles = summary.troubles().keySet().stream()
                .filter(trouble -> trouble == Trouble.LAG || trouble == Trouble.RETENTION)
                .map(trouble -> describe(summary, trouble));
        String letters = summary.deadLetters() == 0 ? null : messages().format("parked", summary.deadLetters());
        // That of a job which is down is its error.
        String placement = summary.status().state().isLive() ? summary.plan().problem() : null;
        return Stream.concat(troubles, Stream.of(letters, placement).filter(Objects::nonNull))
                .toList();
    }

    public String getSourceLink() {
        return editLink(new SpecKey(
                key.kind() == Kind.CONSUMER ? Kind.MIDDLEWARE : Kind.INSTANCE,
                summary.endpoints().source()));
    }

    public String getTargetLink() {
        return editLink(new SpecKey(Kind.MIDDLEWARE, summary.endpoints().target()));
    }

    public boolean isDeletable() {
        return key.kind() == Kind.OFFLINE && !isStoppable();
    }

    /** Null unless the source keeps log for the job. */
    public @Nullable String getRetained() {
        Long bytes = summary.retainedBytes();
        return bytes == null ? null : String.format(Locale.ROOT, "%,.1f MB", bytes / (double) (1 << 20));
    }

    public boolean isTask() {
        return key.kind() == Kind.TASK;
    }

    public boolean isStreaming() {
        return isTask() || key.kind() == Kind.CONSUMER;
    }

    @Cached
    public List<RequestStatus> getEndedRequests() {
        return engine().requests(key).list().stream()
                .filter(each -> each.endedAt() != null)
                .toList();
    }

    public boolean isStoppable() {
        return summary.plan().started() || summary.status().state().isLive();
    }

    public boolean isStartable() {
        return !isStoppable() || summary.status().state() == JobState.FAILED;
    }

    public boolean isMovable() {
        return isOperator() && !summary.status().state().isLive();
    }

    public long getChanges() {
        return LocalStatus.changes(summary.status().counts());
    }

    /** A dump's progress in percent; null unless it is under way and within its estimate. */
    public @Nullable String getPercent() {
        Completion done = summary.status().completion();
        return done != null
                        && done.rows() < done.estimatedRows()
                        && summary.status().state() != JobState.FINISHED
                ? Long.toString(done.rows() * 100 / done.estimatedRows())
                : null;
    }

    /** A JSON array of seconds, rate and lag for each sample. */
    public String getSamples() {
        return services().board().history(key).samples().stream()
                .map(sample -> "[" + sample.atMillis() / 1000 + "," + sample.rate() + "," + sample.lagMs() + "]")
                .collect(Collectors.joining(",", "[", "]"));
    }

    public List<String> getTables() {
        return summary.status().counts().keySet().stream()
                .filter(count -> count.startsWith(TableCounts.PREFIX))
                .map(count -> count.substring(TableCounts.PREFIX.length()))
                .toList();
    }

    public long getTableCount() {
        return summary.status().counts().getOrDefault(TableCounts.PREFIX + name, 0L);
    }

    @Cached
    public List<TaskStream.PastPosition> getPositions() {
        return newestFirst(engine().history(key.id()).positions());
    }

    /** A GTID set stays right after a failover, which a file and offset do not. */
    public String getRewindTarget() {
        String gtids = position.position().transactionIds();
        return gtids == null || gtids.isEmpty() ? position.position().text() : gtids;
    }

    @Cached
    public List<TrackedSchema.Version> getVersions() {
        return newestFirst(engine().history(key.id()).schemaVersions()).stream()
                .limit(MOST_SCHEMA_VERSIONS)
                .toList();
    }

    /** A line for each captured table that the version defines or drops. */
    public List<String> getDefinitions() {
        return Stream.concat(
                        version.defined().stream().map(table -> table.name() + ": " + columns(table)),
                        version.dropped().stream()
                                .map(table -> table + ": " + messages().get("dropped")))
                .toList();
    }

    private String columns(TrackedTable table) {
        return table.unknownBecause() == null
                ? table.columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(Collectors.joining(", "))
                : messages().get("state-unknown");
    }

    /** This dump, or those that are based on this task. */
    public List<String> getDumps() {
        return key.kind() == Kind.DUMP
                ? List.of(key.id())
                : services().board().jobs().stream()
                        .filter(each -> isTask()
                                && each.key().kind() == Kind.DUMP
                                && each.endpoints().task().equals(key.id()))
                        .map(each -> each.key().id())
                        .sorted()
                        .toList();
    }

    public List<String> getIndexes() {
        return services().specs().keys(Kind.INDEX).stream()
                .map(SpecKey::id)
                .filter(summary.endpoints().writes()::contains)
                .toList();
    }

    public List<VerifyHistory.Result> getResults() {
        return engine().verifyHistory(name).list();
    }

    public long differences(String kind) {
        return result.counts().getOrDefault(kind, 0L);
    }

    /** Those on the job, its dumps and its indexes. One that has ended is shown only on the tab that began it. */
    private List<BackgroundRun> latestRuns() {
        Set<String> subjects = new HashSet<>(Set.of(key.toString()));
        getDumps().forEach(dump -> subjects.add(Kind.DUMP + "/" + dump));
        summary.endpoints().writes().forEach(index -> subjects.add(Kind.INDEX + "/" + index));
        return services().runs().all().stream()
                .filter(each -> subjects.contains(each.subject()))
                .filter(each -> each.unfinished() || shows(each.action().equals("replay") ? "letters" : "verify"))
                .limit(MOST_RUNS)
                .toList();
    }

    public long getLastLetter() {
        return getLetters().stream()
                .mapToLong(DeadLetters.Stored::sequence)
                .max()
                .orElse(0);
    }

    @Cached
    public List<DeadLetters.Stored> getLetters() {
        return engine().deadLetters(key).list();
    }

    @Cached
    public JobHistory getHistory() {
        return engine().events(key);
    }

    public String getHappeningName() {
        return word(messages().contains("action-" + happening.kind()) ? "action" : "event", happening.kind());
    }

    public String getHappeningTone() {
        return Set.of("died", "failed", "retrying").contains(happening.kind()) ? "bad" : "";
    }

    public boolean isRestartable() {
        return summary.plan().server() != null && summary.status().state().isLive();
    }

    public String getVersionsRun() {
        return summary.status().processes().stream()
                .map(JobProcess::version)
                .distinct()
                .collect(Collectors.joining(", "));
    }

    public String getLog() {
        try {
            String log = services().fleet().log(key, LOG_LINES);
            return log.isEmpty() ? messages().get("no-log") : log;
        } catch (DuckulaException e) {
            return e.problem() + " " + e.cure();
        }
    }

    private static <T> List<T> newestFirst(List<T> oldestFirst) {
        List<T> reversed = new ArrayList<>(oldestFirst);
        Collections.reverse(reversed);
        return reversed;
    }
}
