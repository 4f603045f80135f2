package io.duckula.task.capture;

import io.duckula.common.job.JobContext;
import io.duckula.common.source.catalog.TableName;
import io.duckula.task.BinlogCodes;
import io.duckula.task.ddl.Statement;
import io.duckula.task.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/** Judges changes that were logged as SQL, whose rows can never be known. */
record StatementWrites(SchemaTracker schemas, JobContext context) {
    private static final String CURE = "Set binlog_format=ROW on the server and in every application. ";

    /** Stops at a write that may have hit a captured table by name, and warns of one that may have through a trigger. */
    void judge(@Nullable GroupStatements statements) {
        if (statements == null) {
            return;
        }
        statements.forEach(statement -> {
            if (statement instanceof Statement.Write write && !isServersOwnReset(write)) {
                if (write.tablesUnknown()) {
                    throw refusal("A statement that may change any table");
                }
                write.tables().forEach(this::judge);
            }
        });
    }

    /** After a restart the server logs that its MEMORY tables are empty, which is delivered as a truncation. */
    private boolean isServersOwnReset(Statement.Write write) {
        TableSchema schema =
                write.emptiesTable() ? schemas.catalog().find(write.tables().get(0)) : null;
        return schema != null && schema.engine().equalsIgnoreCase("memory");
    }

    private void judge(TableName table) {
        if (schemas.ruleOf(table) != null) {
            throw refusal("A change of " + table);
        }
        if (schemas.rules().mayMatchDatabase(schemas.catalog().canonical(table).database())) {
            if (schemas.catalog().isAbsent(table)) {
                throw refusal("A change through the view " + table);
            }
            context.warn(
                    "statement:" + table,
                    "A change of " + table + ", which is not captured, was logged as a statement, because its session's"
                            + " binlog_format was not ROW. If a trigger or"
                            + " function wrote to one, those rows were not delivered.",
                    CURE + "If so, run `duckula resync ID` for that table.");
        }
    }

    /** The statement is not quoted, since it holds users' data. */
    private static UndeliverableException refusal(String subject) {
        return new UndeliverableException(
                BinlogCodes.STATEMENT,
                subject + " was logged as a statement and without its rows, because the session that made it had a"
                        + " binlog_format other than ROW.",
                CURE + Capture.SKIP_CURE);
    }
}
