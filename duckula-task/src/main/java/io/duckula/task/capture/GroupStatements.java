package io.duckula.task.capture;

import io.duckula.common.spool.RecordSpool;
import io.duckula.common.spool.Scratch;
import io.duckula.task.binlog.LoggedStatement;
import io.duckula.task.ddl.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The statements of one group, in order: a few short ones as they are, and the rest in a spool. */
final class GroupStatements implements AutoCloseable {
    private static final int MEMORY_BYTES = 128 * 1024;
    private static final int OVERHEAD_BYTES = 1024;
    private static final int MOST_REMEMBERED_WRITES = 1024;

    private final Scratch scratch;
    private final List<Statement> first = new ArrayList<>();
    private final Set<Object> writes = new HashSet<>();
    private long firstBytes;
    private @Nullable RecordSpool rest;

    GroupStatements(Scratch scratch) {
        this.scratch = scratch;
    }

    /** A write to the same tables as an earlier one tells nothing new, and may be left out. */
    void add(Statement statement, Supplier<byte[]> logged) {
        if (writes.size() == MOST_REMEMBERED_WRITES) {
            writes.clear();
        }
        if (statement instanceof Statement.Write write
                && !writes.add(List.of(write.form(), write.tables(), write.reached()))) {
            return;
        }
        long bytes = OVERHEAD_BYTES + (long) Character.BYTES * statement.text().length();
        if (rest == null && firstBytes + bytes <= MEMORY_BYTES) {
            first.add(statement);
            firstBytes += bytes;
            return;
        }
        if (rest == null) {
            rest = new RecordSpool(scratch);
        }
        rest.add(logged.get());
    }

    void forEach(Consumer<Statement> out) {
        first.forEach(out);
        if (rest != null) {
            rest.from(0).forEach(entry -> out.accept(LoggedStatement.parse(entry.bytes())));
        }
    }

    long memoryBytes() {
        return firstBytes + (rest == null ? 0 : rest.memoryBytes());
    }

    @Override
    public void close() {
        if (rest != null) {
            rest.close();
        }
    }
}
