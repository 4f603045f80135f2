package io.duckula.task.binlog;

import io.duckula.plugin.FatalException;
import io.duckula.task.binlog.Group.Outcome;
import io.duckula.task.connection.ServerVersion;
import io.duckula.task.ddl.Statement;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.Gtid;
import io.duckula.task.position.GtidSet;
import io.duckula.task.rows.MalformedEventException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds where transactions begin and end among a log's events, and keeps the position. The position moves only over
 * whole groups, so after any failure reading can resume from it.
 */
public final class GroupReader implements AutoCloseable {
    private static final int MAX_XID_PART_BYTES = 64;

    private final EventStream events;
    private final Binlog log;
    private final GtidEvents gtids = new GtidEvents();
    private BinlogPosition position;
    private ServerVersion version = new ServerVersion(0, false);

    /** Whether this reader has seen a file's header, and not the event with which a server that shuts down ends it. */
    private boolean inUnendedFile;

    // The group being read.
    private GroupContent content = GroupContent.IGNORED;
    private boolean started;
    private boolean inTransaction;
    private boolean passing;
    private @Nullable Gtid gtid;
    private long commitMicros;
    private long lastSeconds;
    private long serverId;
    private String xid = "";
    private @Nullable Outcome outcome;

    GroupReader(EventStream events, BinlogPosition from, Binlog log) {
        this.events = events;
        this.position = from;
        this.log = log;
    }

    /** The end of the last whole group. */
    public BinlogPosition position() {
        return position;
    }

    /**
     * Reads the next group, giving its content to {@code taker} on the way; null at the end of the log.
     *
     * @throws FatalException naming the file and offset, if the log is damaged or cut off
     */
    public @Nullable Group next(GroupContent taker) {
        reset(taker);
        while (true) {
            Event event = nextEvent();
            if (event == null) {
                if (started && !log.isLive()) {
                    throw cutOff().at(position.at());
                }
                return null;
            }
            try {
                Group group = started ? inside(event, taker) : between(event);
                if (group != null) {
                    position = group.end();
                    return group;
                }
            } catch (DamagedLogException e) {
                throw e.at(startOf(event));
            } catch (BufferUnderflowException
                    | IndexOutOfBoundsException
                    | IllegalArgumentException
                    | MalformedEventException e) {
                throw new DamagedLogException("an event of type " + event.type + " is malformed", e).at(startOf(event));
            }
        }
    }

    private @Nullable Event nextEvent() {
        try {
            return events.next();
        } catch (DamagedLogException e) {
            throw e.at(here());
        }
    }

    private FilePosition here() {
        return new FilePosition(events.file(), events.offset());
    }

    private FilePosition startOf(Event event) {
        return new FilePosition(events.file(), Math.max(0, events.offset() - event.size));
    }

    private static DamagedLogException cutOff() {
        return new DamagedLogException("it is cut off inside the transaction that starts there");
    }

    private void reset(GroupContent taker) {
        content = taker;
        started = false;
        inTransaction = false;
        passing = false;
        gtid = null;
        commitMicros = 0;
        xid = "";
        outcome = null;
    }

    private @Nullable Group between(Event event) {
        switch (event.type) {
            case EventTypes.HEARTBEAT, EventTypes.HEARTBEAT_V2 -> {
                return step(Outcome.IDLE, position.withTime(System.currentTimeMillis()));
            }
            case EventTypes.FORMAT_DESCRIPTION -> {
                version = FileHeader.version(event);
                if (inUnendedFile && FileHeader.marksServerStart(event)) {
                    content.crashed();
                }
                inUnendedFile = true;
                return moved(event.timestampSeconds, position.logged());
            }
            case EventTypes.PREVIOUS_GTIDS, EventTypes.MARIA_GTID_LIST -> {
                GtidSet before = GtidEvents.previousGtids(event);
                if (!position.passed().covers(before)) {
                    content.gap(before.minus(position.passed()));
                }
                return moved(position.fileStamp(), position.logged().plus(before));
            }
            case EventTypes.GTID, EventTypes.ANONYMOUS_GTID, EventTypes.TAGGED_GTID, EventTypes.MARIA_GTID -> {
                open(gtids.opening(event));
                return null;
            }
            default -> {
                if (event.type == EventTypes.STOP && log.isLive()) {
                    // The position stays before it, so that a reader which resumes there also knows that this was no
                    // crash.
                    inUnendedFile = false;
                    return null;
                }
                if (isHarmless(event)) {
                    return moved(position.fileStamp(), position.logged());
                }
                started = true;
                return inside(event, content);
            }
        }
    }

    private void open(GtidEvents.Opening opening) {
        started = true;
        gtid = opening.gtid();
        commitMicros = opening.commitMicros();
        inTransaction = opening.implicitBegin();
        passing = gtid != null && position.ahead() != null && position.ahead().contains(gtid);
        if (passing) {
            content = GroupContent.IGNORED;
        }
    }

    private @Nullable Group inside(Event event, GroupContent taker) {
        switch (event.type) {
            case EventTypes.FORMAT_DESCRIPTION,
                    EventTypes.GTID,
                    EventTypes.ANONYMOUS_GTID,
                    EventTypes.TAGGED_GTID,
                    EventTypes.MARIA_GTID -> {
                if (event.type != EventTypes.FORMAT_DESCRIPTION || !log.isLive()) {
                    throw cutOff().at(position.at());
                }
                taker.abandoned();
                reset(taker);
                return between(event);
            }
            case EventTypes.TRANSACTION_PAYLOAD -> CompressedTransaction.unpack(event, log.scratch, this::take);
            default -> take(event);
        }
        return outcome == null ? null : finish(outcome);
    }

    private void take(Event event) {
        if (isHarmless(event)) {
            return;
        }
        lastSeconds = event.timestampSeconds;
        serverId = event.serverId;
        switch (event.type) {
            case EventTypes.TABLE_MAP -> content.tableMap(event, version.mariaDb());
            case EventTypes.XID -> outcome = Outcome.COMMITTED;
            case EventTypes.XA_PREPARE -> prepare(event.body());
            case EventTypes.QUERY, EventTypes.EXECUTE_LOAD_QUERY, EventTypes.MARIA_COMPRESSED_QUERY -> query(event);
            default -> {
                if (EventTypes.carriesRows(event.type)) {
                    content.rows(event);
                } else {
                    content.unreadable(
                            event.type == EventTypes.INCIDENT
                                    ? "an incident, by which the server says that changes are missing from its log"
                                    : "an event of the unknown type " + event.type + ", which may carry rows");
                    endUnlessInTransaction();
                }
            }
        }
    }

    private static boolean isHarmless(Event event) {
        return EventTypes.isPassive(event.type)
                || event.isHeartbeat()
                || ((event.flags & Event.IGNORABLE_FLAG) != 0 && !EventTypes.carriesRows(event.type));
    }

    private void query(Event event) {
        if (QueryEvent.isBegin(event)) {
            inTransaction = true;
            return;
        }
        Statement statement = QueryEvent.parse(event, version);
        if (statement instanceof Statement.Begin) {
            inTransaction = true;
        } else if (statement instanceof Statement.Commit) {
            outcome = Outcome.COMMITTED;
        } else if (statement instanceof Statement.Rollback) {
            outcome = Outcome.ROLLED_BACK;
        } else if (statement instanceof Statement.Xa xa) {
            switch (xa.step()) {
                case START -> inTransaction = true;
                case COMMIT -> decide(xa.xid(), Outcome.XA_COMMITTED, Outcome.COMMITTED);
                case ROLLBACK -> decide(xa.xid(), Outcome.XA_ROLLED_BACK, Outcome.ROLLED_BACK);
                case END, PREPARE -> {}
            }
        } else {
            if (statement != null) {
                content.statement(statement, () -> LoggedStatement.toBytes(event, version));
            }
            endUnlessInTransaction();
        }
    }

    /** An XA commit or rollback is a group of its own, unless the transaction was never prepared. */
    private void decide(String decidedXid, Outcome ofEarlierGroup, Outcome ofThisGroup) {
        xid = decidedXid;
        outcome = inTransaction ? ofThisGroup : ofEarlierGroup;
    }

    private void endUnlessInTransaction() {
        if (!inTransaction) {
            outcome = Outcome.COMMITTED;
        }
    }

    private void prepare(ByteBuffer body) {
        boolean onePhase = body.get() != 0;
        int format = body.getInt();
        int globalLength = body.getInt();
        int branchLength = body.getInt();
        xid = "X'" + hex(body, globalLength) + "',X'" + hex(body, branchLength) + "'," + format;
        outcome = onePhase ? Outcome.COMMITTED : Outcome.PREPARED;
    }

    private static String hex(ByteBuffer body, int length) {
        byte[] bytes = new byte[Objects.checkIndex(length, MAX_XID_PART_BYTES + 1)];
        body.get(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    private Group finish(Outcome ending) {
        long millis = commitMicros != 0 ? commitMicros / 1000 : lastSeconds * 1000;
        GtidSet logged = gtid == null ? position.logged() : position.logged().plus(gtid);
        BinlogPosition end =
                new BinlogPosition(here(), position.fileStamp(), logged, stillAhead(logged), gtid != null, millis);
        return new Group(passing ? Outcome.PASSED : ending, position, end, gtid, serverId, xid, commitMicros == 0);
    }

    private Group moved(long fileStamp, GtidSet logged) {
        return step(
                Outcome.BOOKKEEPING,
                new BinlogPosition(
                        here(), fileStamp, logged, stillAhead(logged), position.byGtid(), position.timeMillis()));
    }

    private @Nullable GtidSet stillAhead(GtidSet logged) {
        GtidSet ahead = position.ahead();
        return ahead == null || logged.covers(ahead) ? null : ahead;
    }

    private Group step(Outcome kind, BinlogPosition end) {
        return new Group(kind, position, end, null, 0, "", false);
    }

    @Override
    public void close() {
        events.close();
    }
}
