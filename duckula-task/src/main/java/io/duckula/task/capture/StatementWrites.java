package io.duckula.task.capture;

import io.duckula.common.job.JobContext;
import io.duckula.common.request.Cause;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.Finding;
import io.duckula.task.BinlogCodes;
import io.duckula.task.ddl.Statement;
import io.duckula.task.schema.TableSchema;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges changes that were logged as SQL, whose rows can never be known. */
public record StatementWrites(SchemaTracker schemas, JobContext context) {
    private static final Reason SESSION_FORMAT = new Reason(
            "the session that made it had a binlog_format other than ROW",
            "Set binlog_format=ROW on the server and in every application. ");

    /** Why a write was logged as a statement, as a clause that can follow "because". */
    private record Reason(String clause, String cure) {}

    /** The error for a captured table whose every write would stop a job, if this is one. */
    public static Optional<Finding> check(TableName table, TableSchema schema) {
        return Optional.of(table)
                .filter(unused -> schema.isVersionedByTransaction())
                .map(StatementWrites::versioning)
                .map(reason -> Finding.error(
                        BinlogCodes.STATEMENT,
                        "The changes of " + table + " cannot be captured, because " + reason.clause + ".",
                        reason.cure.strip()));
    }

    private static Reason versioning(TableName table) {
        return new Reason(
                table
                        + " is versioned by transaction id, and MariaDB logs a write to such a table as a statement whatever binlog_format is",
                "Leave " + table
                        + " out of the rules, or version it by time, with TIMESTAMP(6) columns for ROW START and ROW END. ");
    }

    /** Stops at a write that may have hit a captured table by name, and raises a cause for one that may have through a trigger. */
    void judge(@Nullable GroupStatements statements) {
        if (statements == null) {
            return;
        }
        statements.forEach(statement -> {
            if (statement instanceof Statement.Write write && !isServersOwnReset(write)) {
                Reason reason = write.tables().stream()
                        .filter(this::isVersionedByTransaction)
                        .findFirst()
                        .map(StatementWrites::versioning)
                        .orElse(SESSION_FORMAT);
                if (write.tablesUnknown()) {
                    throw refusal("A statement that may change any table", reason);
                }
                write.tables().forEach(table -> requireUncaptured(table, reason));
                boolean reachesCaptured = write.reached().stream().anyMatch(schemas.rules()::mayMatchDatabase);
                write.tables().stream()
                        .filter(table -> reachesCaptured || isInCapturedDatabase(table))
                        .forEach(table -> announce(table, reason));
            }
        });
    }

    private boolean isVersionedByTransaction(TableName table) {
        TableSchema schema = schemas.catalog().find(table);
        return schema != null && schema.isVersionedByTransaction();
    }

    /** After a restart the server logs that its MEMORY tables are empty, which is delivered as a truncation. */
    private boolean isServersOwnReset(Statement.Write write) {
        TableSchema schema =
                write.emptiesTable() ? schemas.catalog().find(write.tables().get(0)) : null;
        return schema != null && schema.engine().equalsIgnoreCase("memory");
    }

    private boolean isInCapturedDatabase(TableName table) {
        return schemas.rules()
                .mayMatchDatabase(schemas.catalog().canonical(table).database());
    }

    private void requireUncaptured(TableName table, Reason reason) {
        if (schemas.ruleOf(table) != null) {
            throw refusal("A change of " + table, reason);
        }
        if (isInCapturedDatabase(table) && schemas.catalog().isAbsent(table)) {
            throw refusal("A change through the view " + table, reason);
        }
    }

    private void announce(TableName table, Reason reason) {
        Cause cause = Cause.ofAll(
                "statement",
                "A change of " + table + ", which is not captured, was logged as a statement, because " + reason.clause
                        + ". If a trigger or function wrote to a captured table, those rows were not delivered.",
                (reason.equals(SESSION_FORMAT) ? reason.cure : "") + "If so, run `duckula resync ID` for that table.");
        if (context.wouldRepair(cause)) {
            context.drifted(cause);
        } else {
            context.warn("statement:" + table, cause.message(), cause.cure());
        }
    }

    /** The statement is not quoted, since it holds users' data. */
    private static UndeliverableException refusal(String subject, Reason reason) {
        return new UndeliverableException(
                BinlogCodes.STATEMENT,
                subject + " was logged as a statement and without its rows, because " + reason.clause + ".",
                reason.cure + Capture.SKIP_CURE);
    }
}
