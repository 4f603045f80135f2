package io.duckula.task.capture;

import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.binlog.Binlog;
import io.duckula.task.binlog.Group;
import io.duckula.task.binlog.Group.Outcome;
import io.duckula.task.binlog.GroupContent;
import io.duckula.task.binlog.GroupReader;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * XA transactions that are prepared and wait for their commit or rollback. Nothing here needs to be stored: one that
 * was prepared before this reader started, or that did not fit in memory, is read from the log again when it commits.
 */
final class PreparedTransactions implements AutoCloseable {
    private static final long MEMORY_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 15);
    private static final int OVERHEAD_BYTES = 1024;

    private final Supplier<Transaction> newTransaction;
    private final Map<String, Transaction> held = new HashMap<>();

    /** Where undecided transactions that are not held begin, in the log that is being read. */
    private final Map<String, BinlogPosition> positions = new HashMap<>();

    private long heldBytes;

    PreparedTransactions(Supplier<Transaction> newTransaction) {
        this.newTransaction = newTransaction;
    }

    /** Takes over a transaction that the group prepared. */
    void prepared(Group group, Transaction transaction) {
        discard(group.xid());
        if (heldBytes + bytesOf(transaction) <= MEMORY_BYTES) {
            held.put(group.xid(), transaction);
            heldBytes += bytesOf(transaction);
        } else {
            positions.put(group.xid(), group.start());
            transaction.close();
        }
    }

    void discard(String xid) {
        positions.remove(xid);
        Transaction transaction = release(xid);
        if (transaction != null) {
            transaction.close();
        }
    }

    /** Hands over the transaction that the group commits. */
    Transaction committed(Group commit, Binlog log) {
        Transaction transaction = release(commit.xid());
        if (transaction != null) {
            return transaction;
        }
        BinlogPosition position =
                positions.containsKey(commit.xid()) ? positions.get(commit.xid()) : search(commit, log);
        transaction = newTransaction.get();
        try (GroupReader reader = log.read(position)) {
            Group group = reader.next(transaction);
            while (group != null && !group.isTransaction()) {
                group = reader.next(transaction);
            }
            if (group == null
                    || group.outcome() != Outcome.PREPARED
                    || !group.xid().equals(commit.xid())) {
                throw notFound(commit, log);
            }
        } catch (RuntimeException e) {
            transaction.close();
            throw e;
        }
        positions.remove(commit.xid());
        return transaction;
    }

    /** Offsets mean nothing once another server is read. */
    void forgetPositions() {
        positions.clear();
    }

    /** Reads files newest first, and notes the other undecided transactions too, so that one search serves them all. */
    private BinlogPosition search(Group commit, Binlog log) {
        FilePosition limit = commit.start().at();
        Set<String> settled = new HashSet<>(held.keySet());
        List<FilePosition> files = log.fileEnds();
        for (int i = files.size() - 1; i >= 0; i--) {
            if (log.compare(FilePosition.startOf(files.get(i).file()), limit) <= 0) {
                undecidedIn(files.get(i).file(), limit, log).forEach((xid, position) -> {
                    if (settled.add(xid)) {
                        positions.put(xid, position);
                    }
                });
                if (positions.containsKey(commit.xid())) {
                    return positions.get(commit.xid());
                }
            }
        }
        throw notFound(commit, log);
    }

    private static Map<String, BinlogPosition> undecidedIn(String file, FilePosition limit, Binlog log) {
        Map<String, BinlogPosition> undecided = new HashMap<>();
        try (GroupReader reader = log.read(log.startOf(file))) {
            while (reader.position().at().file().equals(file)
                    && log.compare(reader.position().at(), limit) < 0) {
                Group group = reader.next(GroupContent.IGNORED);
                if (group == null) {
                    break;
                }
                if (group.outcome() == Outcome.PREPARED) {
                    undecided.put(group.xid(), group.start());
                } else {
                    undecided.remove(group.xid());
                }
            }
        }
        return undecided;
    }

    private static FatalException notFound(Group commit, Binlog log) {
        return new FatalException(
                BinlogCodes.XA_LOST,
                "The XA transaction " + commit.xid() + " commits, but its rows were logged when it was prepared, "
                        + (log.isLive() ? "in a binlog file that is purged." : "before the first of the given files."),
                log.isLive() ? Capture.SKIP_CURE : "Add the earlier files, and start the window where it starts now.");
    }

    private @Nullable Transaction release(String xid) {
        Transaction transaction = held.remove(xid);
        heldBytes -= transaction == null ? 0 : bytesOf(transaction);
        return transaction;
    }

    private static long bytesOf(Transaction transaction) {
        return transaction.memoryBytes() + OVERHEAD_BYTES;
    }

    @Override
    public void close() {
        held.values().forEach(Transaction::close);
    }
}
