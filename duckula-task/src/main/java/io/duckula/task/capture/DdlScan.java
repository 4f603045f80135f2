package io.duckula.task.capture;

import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.rule.Rules;
import io.duckula.task.binlog.Binlog;
import io.duckula.task.binlog.Event;
import io.duckula.task.binlog.Group;
import io.duckula.task.binlog.GroupContent;
import io.duckula.task.binlog.GroupReader;
import io.duckula.task.ddl.Ddl;
import io.duckula.task.ddl.Statement;
import io.duckula.task.position.LogOffset;
import io.duckula.task.position.LogPosition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a stretch of a log for its DDL, and for which captured tables have rows between one statement and the next. */
final class DdlScan implements GroupContent {
    /** A statement, and the tables with rows that need a definition between the statement before and this one. */
    record Step(Set<TableName> rowsBefore, Statement statement) {}

    private final Binlog log;
    private final TableMaps maps;
    private final Until wanted;
    private final List<Step> steps = new ArrayList<>();
    private final List<Statement> groupStatements = new ArrayList<>();
    private final List<MappedTable> groupTables = new ArrayList<>();
    private Set<TableName> rowsSinceLastStep = new HashSet<>();
    private boolean rowsAreWanted = true;
    private LogPosition position;

    /** Rows are noted for the tables that {@code rules} capture, up to {@code wanted}. */
    DdlScan(Binlog log, LogPosition from, Rules rules, Until wanted) {
        this.log = log;
        this.position = from;
        this.maps = new TableMaps(rules);
        this.wanted = wanted;
    }

    /** Reads on up to {@code limit}. */
    void advanceTo(LogOffset limit) {
        try (GroupReader reader = log.read(position)) {
            while (log.compare(position.at(), limit) < 0) {
                abandoned();
                Group group = reader.next(this);
                if (group == null) {
                    return;
                }
                rowsAreWanted &= !wanted.isReachedAt(position) && !wanted.excludes(group);
                if (group.outcome() == Group.Outcome.COMMITTED) {
                    noteGroup();
                }
                position = group.end();
            }
        }
    }

    private void noteGroup() {
        for (Statement statement : groupStatements) {
            steps.add(new Step(rowsSinceLastStep, statement));
            rowsSinceLastStep = new HashSet<>();
        }
        for (int i = 0; i < groupTables.size() && rowsAreWanted; i++) {
            rowsSinceLastStep.add(groupTables.get(i).name);
        }
    }

    LogPosition position() {
        return position;
    }

    List<Step> steps() {
        return steps;
    }

    /** The tables with rows after the last step. */
    Set<TableName> lastRows() {
        return rowsSinceLastStep;
    }

    @Override
    public void tableMap(Event event, boolean mariaDb) {
        MappedTable table = maps.declare(event, mariaDb);
        if (table.captured != null && !table.hasColumnNames() && !groupTables.contains(table)) {
            groupTables.add(table);
        }
    }

    @Override
    public void statement(Statement statement) {
        if (statement instanceof Ddl
                || statement instanceof Statement.Unrecognised
                || (statement instanceof Statement.Write write && write.form() == Statement.Write.Form.CREATE_SELECT)) {
            groupStatements.add(statement);
        }
    }

    @Override
    public void abandoned() {
        groupStatements.clear();
        groupTables.clear();
        maps.forgetIds();
    }
}
