package io.duckula.postgresql.source;

import io.duckula.common.SourceCodes;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.JobStore;
import io.duckula.common.job.Source;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.request.Cause;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.InstanceState;
import io.duckula.common.source.Position;
import io.duckula.common.source.Retention;
import io.duckula.common.source.TaskStream;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Rule;
import io.duckula.postgresql.PgCodes;
import io.duckula.postgresql.connection.Lsn;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.slot.Publishing;
import io.duckula.postgresql.slot.ServerCheck;
import io.duckula.postgresql.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task's way through the write-ahead log. {@code reliesOnDumpsInto} is as {@link SourceDatabase#stream} has it. */
public record PgStream(
        TaskSlot replication,
        JobStore stored,
        ConnectionSettings settings,
        WalVersions versions,
        Predicate<String> reliesOnDumpsInto)
        implements TaskStream {
    WalSpec from() {
        return WalSpec.parse(replication.task().from(), settings.zone());
    }

    /** The cause that it is for a first start if a dump has brought the target its rows. */
    Optional<Cause> earlierDumps(Publishing.View view) {
        String named = from() instanceof WalSpec.Dump dump ? dump.id() : null;
        for (InstanceState.Dump dump : versions.state().dumps()) {
            PgDumpStart start = PgDumpStart.read(dump.store())
                    .filter(each -> each.instance().equals(versions.instance()))
                    .orElse(null);
            if (start != null
                    && (dump.id().equals(named)
                            || (reliesOnDumpsInto.test(start.middleware())
                                    && sharesTables(Rules.parse(start.rules()), view)))) {
                return Optional.of(Cause.ofAll(
                        "dumped-earlier",
                        "The dump '" + dump.id()
                                + "' ran before the task had its slot, so the changes in between cannot be read.",
                        "Run `duckula resync " + replication.task().id() + "`."));
            }
        }
        if (named != null) {
            throw new InvalidInputException(
                    "No dump '" + named + "' has begun on the instance '" + versions.instance() + "'.",
                    "Remove `from`, so that the task loads the rows that exist.");
        }
        return Optional.empty();
    }

    private static boolean sharesTables(Rules dumped, Publishing.View view) {
        return view.tables().stream().anyMatch(table -> dumped.match(table.name()) != null);
    }

    @Override
    public List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        try (PgSession session = PgSession.open(settings)) {
            ServerCheck server = new ServerCheck(session);
            findings.addAll(server.findings(replication.ownName()));
            Publishing publishing = replication.publishing();
            Publishing.View view = publishing.look(session);
            findings.addAll(server.grants(view.tables()));
            findings.addAll(publishing.faults(session, view));
            findings.addAll(matches(view));
            findings.addAll(position(session));
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    private List<Finding> matches(Publishing.View view) {
        Rules rules = replication.task().rules();
        List<Finding> findings = new ArrayList<>();
        for (Rule rule : rules.all()) {
            long matched = view.tables().stream()
                    .filter(table -> rule.equals(rules.match(table.name())))
                    .count();
            findings.add(
                    matched > 0
                            ? Finding.ok(rule + " captures " + matched + (matched == 1 ? " table." : " tables."))
                            : Finding.warning(
                                    SourceCodes.NO_MATCH,
                                    rule + " captures no table.",
                                    "A rule starts with a schema, such as public, and not with the database. Check that, and the letter case."));
        }
        return findings;
    }

    private List<Finding> position(PgSession session) {
        WalCheckpoint checkpoint = position();
        Slot slot = replication.slot(session);
        if (checkpoint == null) {
            if (replication.ownsSlot()) {
                return Stream.concat(
                                Stream.of(Finding.ok("A first start would make the slot " + slot.name() + ".")),
                                slot.state().isPresent()
                                        ? Stream.empty()
                                        : new ServerCheck(session).roomForASlot().stream())
                        .toList();
            }
            return List.of(Finding.ok("A first start would read from "
                    + Lsn.text(from().start(slot.require().confirmed(), session.flushedLsn())) + "."));
        }
        String gap = replication.gap(
                session,
                checkpoint,
                checkpoint
                        .resumeIn(session)
                        .orElseThrow(() ->
                                checkpoint.notIn(session, replication.task().id())));
        if (gap != null) {
            return List.of(Finding.warning(
                    PgCodes.SLOT_LOST,
                    gap,
                    "A task with its own slot repairs its target by itself, if it may. Otherwise run `duckula resync "
                            + replication.task().id() + "`."));
        }
        return slot.retention().stream()
                .map(kept -> kept.trouble() == null
                        ? Finding.ok("The slot " + slot.name() + " keeps " + (kept.bytes() >> 20) + " MB of log.")
                        : Finding.warning(
                                PgCodes.RETENTION, kept.trouble(), "`duckula status` shows what the task is doing."))
                .toList();
    }

    @Override
    public Source<?> open(JobContext context) {
        return new PgTaskSource(this, context);
    }

    @Override
    public @Nullable WalCheckpoint position() {
        return WalCheckpoint.read(stored);
    }

    /** A slot cannot be wound back, so none is kept. */
    @Override
    public List<PastPosition> history() {
        return List.of();
    }

    @Override
    public boolean isLost() {
        WalCheckpoint checkpoint = position();
        try (PgSession session = PgSession.open(settings)) {
            OptionalLong lsn = checkpoint == null ? OptionalLong.empty() : checkpoint.resumeIn(session);
            return checkpoint == null || lsn.isEmpty() || replication.gap(session, checkpoint, lsn.getAsLong()) != null;
        }
    }

    @Override
    public boolean isImpassable(String errorCode) {
        return errorCode.equals(PgCodes.PROTOCOL.toString());
    }

    @Override
    public Position move(String position, JobContext context) {
        WalSpec to = WalSpec.parse(position, settings.zone());
        try (PgSession session = PgSession.open(settings)) {
            return new PgPositions(replication, session, context).move(to);
        }
    }

    @Override
    public void moveToCommit(String position, JobContext context) {
        try (PgSession session = PgSession.open(settings)) {
            new PgPositions(replication, session, context)
                    .moveToCommit(Lsn.parse(position).orElseThrow());
        }
    }

    @Override
    public Optional<Retention> retention() {
        if (!TaskSlot.hasBegun(stored)) {
            return Optional.empty();
        }
        try (PgSession session = PgSession.open(settings)) {
            return replication.slot(session).retention();
        }
    }

    @Override
    public void release() {
        if (TaskSlot.hasBegun(stored)) {
            try (PgSession session = PgSession.open(settings)) {
                replication.release(session, stored);
            } catch (DuckulaException e) {
                throw new FatalException(
                        e.code(),
                        "The task's slot would stay behind, and make the server keep its log for ever. " + e.problem(),
                        "Try again once that is fixed. Or run `duckula delete task "
                                + replication.task().id() + " --keep-slot`, and on the server: "
                                + TaskSlot.cleanUp(replication.ownName()),
                        e);
            }
        }
    }
}
