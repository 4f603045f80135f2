package io.duckula.dump.repair;

import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.dump.verify.Area;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Table;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says who may write to an area, and whether a request may delete there. A target can hold what exists nowhere else, so
 * wherever that is in doubt, nothing is deleted. One thread uses it.
 */
public final class DeleteGuard {
    private static final Set<String> CAUSES_OF_ABSENCE = Set.of("drop", "rename");
    private static final int LOOKS_FOR_A_DROP = 3;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

    /** Keeps other jobs from writing. */
    @FunctionalInterface
    public interface Pauses {
        void during(List<SpecKey> jobs, Runnable work);
    }

    /** A table that a job has written, and that the source does not show. */
    record Hidden(SpecKey job, TableName table) {}

    private final RequestRun run;
    private final AreaWriter own;
    private final Inventory inventory;
    private final List<AreaWriter> writers;
    private final Pauses pauses;
    private final Map<List<Object>, Optional<Table>> tables = new HashMap<>();

    /** {@code others} are the further jobs that write to the target. */
    public DeleteGuard(RequestRun run, AreaWriter own, Inventory inventory, List<AreaWriter> others, Pauses pauses) {
        this.run = run;
        this.own = own;
        this.inventory = inventory;
        this.writers = Stream.concat(Stream.of(own), others.stream()).toList();
        this.pauses = pauses;
    }

    static String resync(SpecKey job) {
        return "`duckula resync " + (job.kind() == Kind.TASK ? "" : job.kind().label() + " ") + job.id() + "`";
    }

    static FatalException notOwned(SpecKey job, Request request, String where) {
        return new FatalException(
                RepairCodes.NOT_OWNED,
                request.reason() + " A repair would delete among " + where
                        + ", where the target may hold rows that came from elsewhere.",
                "Run " + resync(job)
                        + " to delete all there that the source lacks, now and after later causes. To keep it, give the job `onDrift: keep`.");
    }

    /** The job's tables in the request's scope that the log has shown to be gone. */
    List<Table> dropped() {
        return entriesInScope()
                .filter(Inventory.Entry::dropped)
                .map(entry -> tableOf(own, entry))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Whether a load must compare this table's area to learn who owns it. */
    boolean isUndecided(TableName table) {
        Inventory.Entry entry = inventory.find(table);
        return entry != null && entry.ownership() == Inventory.Ownership.UNDECIDED;
    }

    boolean anyUndecided() {
        return entriesInScope().anyMatch(entry -> entry.ownership() == Inventory.Ownership.UNDECIDED);
    }

    private Stream<Inventory.Entry> entriesInScope() {
        Set<TableName> named = Set.copyOf(run.request().scope().tables());
        return inventory.all().stream().filter(entry -> named.isEmpty() || named.contains(entry.name()));
    }

    /** Whether deletes are allowed in the area. It throws where an unasked repair needs them, and they cannot be made safely. */
    boolean mayDelete(Area area) {

        boolean loads = run.request().action() == Request.Action.LOAD;
        Optional<AreaWriter> refusing =
                writersOf(area).filter(writer -> writer.refusal() != null).findFirst();
        if (refusing.isPresent() && run.request().automatic() && !loads) {
            throw new FatalException(
                    RepairCodes.CANNOT_DELETE,
                    run.request().reason() + " Nothing is deleted in " + area.name() + ", because "
                            + refusing.get().refusal() + ".",
                    "Correct the target by hand and cancel the repair with `duckula requests`, or give the job `onDrift: keep`.");
        }
        return !run.request().automatic() || (refusing.isEmpty() && isOwned(area));
    }

    /** Whether any job that writes to the area means its entries to outlast their rows. */
    boolean keeps(Area area) {
        boolean keeps =
                writers.stream().anyMatch(writer -> tablesOf(writer, area).anyMatch(writer.keeps()));
        if (keeps) {
            run.note("Nothing is deleted in " + area.name()
                    + ", since `onDrift: keep` or an opttype filter keeps what is written there.");
        }
        return keeps;
    }

    private boolean isOwned(Area area) {
        return writers.stream()
                .anyMatch(writer ->
                        listedIn(area, writer).anyMatch(entry -> entry.ownership() == Inventory.Ownership.OWNED));
    }

    /** Runs work while no other job writes to the area. */
    void exclusively(Area area, Runnable work) {
        pauses.during(
                writersOf(area)
                        .map(AreaWriter::job)
                        .filter(job -> !job.equals(own.job()))
                        .distinct()
                        .toList(),
                work);
    }

    /** A table that has entries in the area and cannot be seen, although no log has shown that it was dropped. */
    Optional<Hidden> hiddenIn(Area area) {
        return writers.stream()
                .flatMap(writer -> listedIn(area, writer)
                        .filter(entry -> !entry.dropped() && !area.has(writer.instance(), entry.name()))
                        .map(entry -> new Hidden(writer.job(), entry.name())))
                .findFirst();
    }

    /** Throws if {@link #hiddenIn} goes on finding one. */
    void requireAllVisible(Supplier<Area> listing, Runnable catchUp) {
        requireNone(catchUp, () -> hiddenIn(listing.get()));
    }

    /** The same for the job's own tables in the request's scope, given those that can be seen. */
    void requireVisible(Supplier<Set<TableName>> visible, Runnable catchUp) {
        requireNone(catchUp, () -> {
            Set<TableName> seen = visible.get();
            return entriesInScope()
                    .filter(entry -> !entry.dropped()
                            && !seen.contains(entry.name())
                            && tableOf(own, entry).filter(own.keeps().negate()).isPresent())
                    .map(entry -> new Hidden(own.job(), entry.name()))
                    .findFirst();
        });
    }

    /** The DROP may still be on its way to a job. Another job, or the task before a consumer, may be behind for any length of time, so that one is waited for. */
    private void requireNone(Runnable catchUp, Supplier<Optional<Hidden>> hidden) {
        int looks = 0;
        while (true) {
            Hidden found = hidden.get().orElse(null);
            if (found == null) {
                return;
            }
            if (isReportedGone(found)) {
                inventory.update(found.table, entry -> entry.dropped(true));
                continue;
            }
            if (++looks == LOOKS_FOR_A_DROP) {
                String problem = "The target has entries of " + found.table + ", which the source does not show, and "
                        + found.job + " has not learned that it was dropped. Nothing is deleted.";
                String cure =
                        "Grant the account SELECT on it again. If it is gone for good, start the jobs that carry it, or take it out of their rules.";
                throw (found.job.equals(own.job()) && found.job.kind() == Kind.TASK)
                                || !run.request().automatic()
                        ? new FatalException(RepairCodes.HIDDEN, problem, cure)
                        : new RetriableException(RepairCodes.HIDDEN, problem, cure);
            }
            catchUp.run();
            run.pause(BETWEEN_LOOKS);
        }
    }

    /** A consumer reads no DROP itself. Its task passes that on as a request. */
    private boolean isReportedGone(Hidden hidden) {
        return hidden.job.equals(own.job())
                && run.openRequests().stream()
                        .anyMatch(request -> request.automatic()
                                && CAUSES_OF_ABSENCE.contains(request.cause())
                                && request.scope().includes(hidden.table));
    }

    /** Takes the outcome of a search of an area. It throws if orphans stay there that an unasked repair was to delete. */
    void scanned(Area area, long orphans, long unknown) {
        Request request = run.request();
        boolean claims = request.action() == Request.Action.RESYNC || (orphans == 0 && unknown == 0) || isOwned(area);
        List<Inventory.Entry> listed = listedIn(area, own).toList();
        listed.forEach(entry -> inventory.update(
                entry.name(), now -> now.owned(claims ? Inventory.Ownership.OWNED : Inventory.Ownership.FOREIGN)));
        if (!request.automatic()) {
            return;
        }
        if (orphans > 0 && request.action() != Request.Action.LOAD) {
            throw notOwned(own.job(), request, "the entries of " + area.name());
        }
        if (orphans + unknown > 0 && !listed.isEmpty()) {
            PluginContext context = run.context();
            context.warn(
                    "foreign:" + listed.get(0).name(),
                    "In " + area.name() + ", " + (orphans + unknown)
                            + " entries have no row in the source, or none that can be looked up. They are left as they are.",
                    "If they are not wanted, run " + resync(own.job())
                            + ". If they are, give the job `onDrift: keep`.");
        }
    }

    /** Says that the orphans of every table in the request's scope were dealt with. */
    void finished(List<Table> dropped) {
        Set<TableName> names = dropped.stream().map(TableName::of).collect(Collectors.toSet());
        inventory.removeIf(entry -> entry.dropped() && names.contains(entry.name()));
    }

    private Stream<AreaWriter> writersOf(Area area) {
        return writers.stream()
                .filter(writer -> tablesOf(writer, area).findAny().isPresent());
    }

    /** Those that it lists, and those that its rules would send there, since a job of 4.0.0 lists none. */
    private Stream<Table> tablesOf(AreaWriter writer, Area area) {
        Stream<Table> matched = area.tables().getOrDefault(writer.instance(), List.of()).stream()
                .flatMap(table -> tables
                        .computeIfAbsent(
                                List.of(writer.job(), writer.instance(), TableName.of(table), table.columns()),
                                unused -> Optional.ofNullable(writer.rules().apply(TableName.of(table)))
                                        .map(rule ->
                                                table.toBuilder().rule(rule).build()))
                        .stream())
                .filter(area.contains());
        return Stream.concat(matched, listedIn(area, writer).flatMap(entry -> tableOf(writer, entry).stream()));
    }

    private Stream<Inventory.Entry> listedIn(Area area, AreaWriter writer) {
        return writer.inventory().get().stream()
                .filter(entry -> tableOf(writer, entry).filter(area.contains()).isPresent());
    }

    /** The same instance each time, since a target is asked for the area of each new one. */
    private Optional<Table> tableOf(AreaWriter writer, Inventory.Entry entry) {
        return tables.computeIfAbsent(
                List.of(writer.job(), entry.name(), entry.columns()),
                unused -> Optional.ofNullable(writer.tableOf(entry)));
    }
}
