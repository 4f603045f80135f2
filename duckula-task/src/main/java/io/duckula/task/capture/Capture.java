package io.duckula.task.capture;

import io.duckula.common.job.JobContext;
import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.request.Cause;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.binlog.Binlog;
import io.duckula.task.binlog.Group;
import io.duckula.task.binlog.GroupReader;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.GtidSet;
import io.duckula.task.rows.MalformedEventException;
import io.duckula.task.rows.RowTooLargeException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Emits the committed changes of captured tables, one whole transaction after another. All that can stop a transaction
 * is found before its first change is emitted. It outlives connections: after an outage, call {@link #run} again from
 * {@link #position}. One thread uses it.
 */
public final class Capture implements AutoCloseable {

    /** Ends the message of each failure in {@link BinlogCodes#UNPASSABLE}. */
    static final String SKIP_CURE =
            "To go on without this transaction, run `duckula resync ID`, or move the position to its end"
                    + " (`duckula position ID --set`, or tail's --from), and repair the rows that it changed.";

    private final SchemaTracker schemas;
    private final StatementWrites statementWrites;
    private final JobContext context;
    private final Until until;
    private final Supplier<Transaction> newTransaction;
    private final PreparedTransactions prepared;
    private @Nullable IndirectChanges indirect;
    private String server = "";
    private @Nullable VersionScale versions;
    private BinlogPosition position;
    private volatile long firstMillis;

    public Capture(BinlogPosition from, Until until, SchemaTracker schemas, Scratch scratch, JobContext context) {
        this.position = from;
        this.until = until;
        this.schemas = schemas;
        this.context = context;
        this.statementWrites = new StatementWrites(schemas, context);
        TableMaps maps = new TableMaps(schemas.rules());
        this.newTransaction = () -> new Transaction(maps, scratch, indirect);
        this.prepared = new PreparedTransactions(newTransaction);
    }

    /** Has the causes of drift raised that only a job which can act on them looks for. */
    public void raiseCausesOf(IndirectChanges changes) {
        indirect = changes;
        schemas.onEffect(changes::follow);
    }

    /** The end of the last transaction that was emitted or passed. */
    public BinlogPosition position() {
        return position;
    }

    /** Continues in a server's log, which may be another one than before; {@code scale} is null for no versions. */
    public void attach(String identity, BinlogPosition at, @Nullable VersionScale scale) {
        server = identity;
        position = at;
        versions = scale;
        prepared.forgetPositions();
    }

    /** Reads {@code log} through {@code reader} until the end, or until {@code goOn}, asked after each group, says no. */
    public void run(GroupReader reader, Binlog log, ChangeSink<CapturePosition> sink, Predicate<Group> goOn) {
        while (!until.isReachedAt(position)) {
            Group group = next(reader, log, sink);
            if (group == null) {
                return;
            }
            if (firstMillis == 0
                    && group.outcome() != Group.Outcome.IDLE
                    && group.end().timeMillis() > position.timeMillis()) {
                firstMillis = group.end().timeMillis();
            }
            position = group.end();
            sink.reached(new CapturePosition(
                    server, position, schemas.publish(server, position), group.outcome() == Group.Outcome.IDLE));
            if (!goOn.test(group)) {
                return;
            }
        }
    }

    private @Nullable Group next(GroupReader reader, Binlog log, ChangeSink<CapturePosition> sink) {
        Transaction transaction = newTransaction.get();
        boolean handedOver = false;
        try {
            Group group = reader.next(transaction);
            if (group == null || until.excludes(group)) {
                return null;
            }
            handedOver = group.outcome() == Group.Outcome.PREPARED;
            settle(group, transaction, log, sink);
            return group;
        } finally {
            if (!handedOver) {
                transaction.close();
            }
        }
    }

    private void settle(Group group, Transaction transaction, Binlog log, ChangeSink<CapturePosition> sink) {
        try {
            switch (group.outcome()) {
                case COMMITTED -> deliver(group, transaction, sink);
                // What a logged statement did to a non-transactional table survives the rollback.
                case ROLLED_BACK -> statementWrites.judge(transaction.statements());
                case PREPARED -> prepared.prepared(group, transaction);
                case XA_ROLLED_BACK -> prepared.discard(group.xid());
                case XA_COMMITTED -> {
                    try (Transaction committed = prepared.committed(group, log)) {
                        deliver(group, committed, sink);
                    }
                }
                case BOOKKEEPING -> {
                    reportGap(transaction.gap(), log);
                    if (transaction.followsCrash() && indirect != null && log instanceof ServerBinlog crashed) {
                        crashed.settings().lossAtCrash().ifPresent(settings -> reportCrash(crashed, settings));
                    }
                }
                case PASSED, IDLE -> {}
            }
        } catch (UndeliverableException | MalformedEventException | RowTooLargeException e) {
            throw new FatalException(
                    e.code(),
                    e.problem() + " This is in the transaction from " + group.start() + " to " + group.end() + ".",
                    e.cure(),
                    e);
        }
    }

    private void deliver(Group group, Transaction transaction, ChangeSink<CapturePosition> sink) {
        if (transaction.obstacle() != null) {
            throw transaction.obstacle();
        }
        transaction.causes().forEach(context::drifted);
        if (transaction.tables().isEmpty() && transaction.statements() == null) {
            return;
        }
        statementWrites.judge(transaction.statements());
        Stream<TransactionEmitter.TableDdl> ddl = schemas.apply(group, transaction.statements());
        for (MappedTable table : transaction.tables()) {
            schemas.compile(table, group.end());
            if (transaction.usesDoubtfulLabel(table)) {
                schemas.relearnLabels(table, group.end());
            }
        }
        transaction.requireFullImages();
        TransactionEmitter emitter = new TransactionEmitter(group, transaction.marker(), versions, sink);
        ddl.forEach(emitter::accept);
        transaction.forEachRow(table -> !table.isSequence(), emitter::makeRoom, emitter);
        emitter.finish();
    }

    private void reportCrash(Binlog log, String settings) {
        context.drifted(
                Cause.ofAll(
                        "crash",
                        log + " has crashed, and with " + settings
                                + " its binlog and its tables may have kept different transactions.",
                        "If the machine lost power, run `duckula resync ID`. Set sync_binlog and innodb_flush_log_at_trx_commit to 1."));
    }

    private void reportGap(@Nullable GtidSet missing, Binlog log) {
        if (missing != null && !log.isLive()) {
            throw new FatalException(
                    BinlogCodes.FILES_MISSING,
                    "The transactions " + missing + " are missing before " + position
                            + ": the file before it is cut off," + " or another one lies between them.",
                    "Get complete copies of the files, or read each unbroken run of files by itself.");
        }
        if (missing != null) {
            context.drifted(Cause.ofAll(
                    "gtid-gap",
                    log + " counts the transactions " + missing + " as executed, but its binlog never showed them,"
                            + " as happens when a backup is loaded with SET gtid_purged.",
                    "If they changed captured tables, run `duckula resync ID`."));
        }
    }

    @Override
    public void close() {
        prepared.close();
    }

    /** The commit time of the first transaction after the start; 0 until it is read. Safe from any thread. */
    public long firstMillis() {
        return firstMillis;
    }
}
