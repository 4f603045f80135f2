package io.duckula.task.capture;

import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spool.RecordSpool;
import io.duckula.plugin.ByteSink;
import io.duckula.task.binlog.Binlog;
import io.duckula.task.binlog.Event;
import io.duckula.task.binlog.Group;
import io.duckula.task.binlog.GroupContent;
import io.duckula.task.binlog.GroupReader;
import io.duckula.task.binlog.LoggedStatement;
import io.duckula.task.ddl.Ddl;
import io.duckula.task.ddl.Statement;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a stretch of a log for its DDL, and for which captured tables have rows between one statement and the next. */
final class DdlScan implements GroupContent, AutoCloseable {
    private final Binlog log;
    private final TableMaps maps;
    private final Until wanted;

    /** Holds each statement after the tables with rows before it. Those of the open group are taken back if it does not commit. */
    private final RecordSpool steps;

    private final Set<TableName> groupTables = new HashSet<>();
    private Set<TableName> rowsSinceLastStep = new HashSet<>();
    private long groupStart;
    private boolean rowsAreWanted = true;
    private BinlogPosition position;

    /** Rows are noted for the tables that {@code rules} capture, up to {@code wanted}. */
    DdlScan(Binlog log, BinlogPosition from, Rules rules, Until wanted) {
        this.log = log;
        this.position = from;
        this.maps = new TableMaps(rules);
        this.wanted = wanted;
        this.steps = new RecordSpool(log.scratch());
    }

    /** A statement, and the tables with rows that need a definition between the statement before and this one. */
    record Step(Set<TableName> rowsBefore, Statement statement) {}

    /** Reads on up to {@code limit}. */
    void advanceTo(FilePosition limit) {
        try (GroupReader reader = log.read(position)) {
            while (log.compare(position.at(), limit) < 0) {
                Group group = reader.next(this);
                if (group == null) {
                    abandoned();
                    return;
                }
                rowsAreWanted &= !wanted.isReachedAt(position) && !wanted.excludes(group);
                if (group.outcome() == Group.Outcome.COMMITTED) {
                    noteGroup();
                }
                abandoned();
                position = group.end();
            }
        }
    }

    private void noteGroup() {
        if (steps.end() > groupStart) {
            groupStart = steps.end();
            rowsSinceLastStep = new HashSet<>();
        }
        if (rowsAreWanted) {
            rowsSinceLastStep.addAll(groupTables);
        }
    }

    BinlogPosition position() {
        return position;
    }

    /** Where the next step will lie; it grows with each. */
    long end() {
        return steps.end();
    }

    /** The steps from a former {@link #end} on, oldest first. */
    Stream<Step> from(long start) {
        return steps.from(start).map(DdlScan::step);
    }

    Stream<Step> newestFirst() {
        return steps.newestFirst().map(DdlScan::step);
    }

    private static Step step(RecordSpool.Entry entry) {
        ByteBuffer bytes = ByteBuffer.wrap(entry.bytes());
        Set<TableName> tables = TableNotes.read(bytes).keySet();
        return new Step(
                tables, LoggedStatement.parse(Arrays.copyOfRange(entry.bytes(), bytes.position(), bytes.limit())));
    }

    /** The tables with rows after the last step. */
    Set<TableName> lastRows() {
        return rowsSinceLastStep;
    }

    @Override
    public void tableMap(Event event, boolean mariaDb) {
        MappedTable table = maps.declare(event, mariaDb);
        maps.forgetIds();
        if (table.captured != null && !table.hasColumnNames()) {
            groupTables.add(table.name);
        }
    }

    @Override
    public void statement(Statement statement, Supplier<byte[]> logged) {
        if (statement instanceof Ddl
                || statement instanceof Statement.Unrecognised
                || (statement instanceof Statement.Write write && write.form() == Statement.Write.Form.CREATE_SELECT)) {
            ByteSink step = new ByteSink();
            TableNotes.write(steps.end() == groupStart ? rowsSinceLastStep : Set.of(), table -> "", step);
            step.write(logged.get());
            steps.add(step.toByteArray());
        }
    }

    @Override
    public void abandoned() {
        steps.cutBackTo(groupStart);
        groupTables.clear();
    }

    @Override
    public void close() {
        steps.close();
    }
}
