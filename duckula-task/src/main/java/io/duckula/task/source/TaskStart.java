package io.duckula.task.source;

import io.duckula.common.request.Cause;
import io.duckula.common.rule.Rules;
import io.duckula.common.spec.TaskSpec;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.binlog.Locator;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.history.StoredPosition;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.PositionSpec;
import io.duckula.task.schema.CatalogReader;
import io.duckula.task.schema.MysqlCatalog;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds where a task is to start, so that no change falls between a dump of its tables and the task.
 * {@code dumps} gives all that have begun, as they are at the call. {@code reliesOnDumpsInto} is as {@link SourceDatabase#stream} has it.
 */
public record TaskStart(TaskSpec task, Supplier<List<StartedDump>> dumps, Predicate<String> reliesOnDumpsInto) {
    private static final Logger LOG = LoggerFactory.getLogger(TaskStart.class);

    /** A dump that has begun. */
    public record StartedDump(String id, DumpStart start, boolean finished) {}

    /**
     * Where a dump of the task's instance began.
     *
     * @throws InvalidInputException if it has not
     */
    public DumpStart ofDump(String id) {
        return ofInstance()
                .filter(dump -> dump.id.equals(id))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "The position dump:" + id + " is not known: no dump of that name has begun on the instance '"
                                + task.instance() + "'.",
                        "Run `duckula run dump " + id + "` first."))
                .start;
    }

    /** Looks up a position as it was typed. */
    BinlogPosition locate(String typed, ServerBinlog server) {
        PositionSpec spec =
                PositionSpec.parse(typed, server.session().settings().zone());
        return spec instanceof PositionSpec.Dump dump
                ? ServerSelector.find(ofDump(dump.id()).position(), server)
                : new Locator(server).locate(spec);
    }

    /**
     * The position of the first start. Beside an unfinished dump into the same target, that is no later than the dump's.
     *
     * @throws InvalidInputException if it is later than a finished dump of the task's tables
     */
    BinlogPosition first(ServerBinlog server) {
        String identity = server.settings().identity();
        BinlogPosition start = locate(task.from(), server);
        // A dump stores its start before it reads, so one that is not listed now reads only after this position.
        List<StartedDump> earlier = ofInstance()
                .filter(dump -> reliesOnDumpsInto.test(dump.start.middleware()))
                .sorted(Comparator.comparing(StartedDump::finished))
                .toList();
        for (StartedDump dump : earlier) {
            if (!isLater(StoredPosition.of(identity, start), dump.start.position()) || !sharesTables(dump, server)) {
                continue;
            }
            if (dump.finished) {
                throw gap(dump, start);
            }
            LOG.info("Starting at dump:{}, since that dump is under way and began before {}", dump.id, start);
            start = ServerSelector.find(dump.start.position(), server);
        }
        return start;
    }

    private Stream<StartedDump> ofInstance() {
        return dumps.get().stream().filter(dump -> dump.start.instance().equals(task.instance()));
    }

    /** A new file moves the offset without any transaction, which GTIDs can tell. */
    private static boolean isLater(StoredPosition start, StoredPosition dump) {
        return !start.isAtOrBefore(dump)
                && !(start.byGtid()
                        && dump.byGtid()
                        && start.inLog().passed().equals(dump.inLog().passed()));
    }

    private boolean sharesTables(StartedDump dump, ServerBinlog server) {
        Rules dumped = Rules.parse(dump.start.rules()).withCase(server.settings()::ignoresCase);
        Rules captured = task.rules();
        MysqlCatalog catalog = server.session()
                .call(connection -> CatalogReader.read(
                        connection,
                        database -> dumped.mayMatchDatabase(database) && captured.mayMatchDatabase(database)));
        return catalog.names().stream().anyMatch(name -> dumped.match(name) != null && captured.match(name) != null);
    }

    private InvalidInputException gap(StartedDump dump, BinlogPosition start) {
        return new InvalidInputException(
                "The task '" + task.id() + "' would first start at " + start + ", but the dump '" + dump.id
                        + "' of its tables began at " + dump.start.position().at()
                        + ", so the changes between the two would be lost.",
                "Give the task `from: dump:" + dump.id
                        + "`, or `snapshot: initial` to have it load its tables itself.");
    }

    /** Why the target may differ at the first start: a dump deletes nothing, so its second run leaves what has gone since its first. */
    Optional<Cause> driftAtFirst(ZoneId zone) {
        return PositionSpec.parse(task.from(), zone) instanceof PositionSpec.Dump dump
                        && ofDump(dump.id()).repeated()
                ? Optional.of(new Cause(
                        "dumped-again",
                        List.of(),
                        Cause.Effect.REMOVED,
                        "The dump '" + dump.id()
                                + "' has run more than once, and rows that were deleted between its runs are still in the target.",
                        "Run `duckula resync " + task.id() + "`."))
                : Optional.empty();
    }
}
