package io.duckula.task.ddl;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.IndexSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a CREATE TABLE or ALTER TABLE asks for, sorted by kind as the server sorts it. The parser fills it, and nothing
 * changes it afterwards.
 */
final class Clauses {
    /** Stands for the database's charset, as in CHARACTER SET DEFAULT. */
    static final String DATABASE_CHARSET = "default";

    /**
     * A column that is added or redefined.
     *
     * @param replaces the old name in CHANGE and MODIFY; null for a new column
     * @param after the column to follow, empty for FIRST, null for no move
     * @param conditional IF NOT EXISTS on a new column, IF EXISTS on an old one
     */
    record ColumnClause(
            ColumnDefinition definition,
            @Nullable String replaces,
            @Nullable String after,
            boolean conditional) {}

    /** A new index, whose name is empty if the server is to choose one. */
    record IndexClause(IndexSchema index, boolean ifNotExists) {}

    /** A new foreign key, whose name is empty if the server is to choose one. */
    record ForeignKeyClause(ForeignKey key, boolean ifNotExists) {}

    record Drop(String name, boolean ifExists) {}

    record Rename(String from, String to, boolean ifExists) {}

    final List<ColumnClause> columns = new ArrayList<>();
    final List<Drop> droppedColumns = new ArrayList<>();
    final List<Rename> renamedColumns = new ArrayList<>();
    final List<IndexClause> indexes = new ArrayList<>();
    final List<Drop> droppedIndexes = new ArrayList<>();
    final List<Rename> renamedIndexes = new ArrayList<>();
    final List<ForeignKeyClause> foreignKeys = new ArrayList<>();
    final List<String> droppedForeignKeys = new ArrayList<>();

    /** The names in DROP CONSTRAINT, each of which is a check, a foreign key or a unique key. */
    final List<String> droppedConstraints = new ArrayList<>();

    /** The start and end of MariaDB's application-time period, if the statement declares one. */
    final List<String> periodColumns = new ArrayList<>();

    @Nullable
    String defaultCharset;

    @Nullable
    String convertTo;

    @Nullable
    String engine;

    @Nullable
    Boolean systemVersioned;

    @Nullable
    TableName newName;

    /** Set by ALTER COLUMN ... SET VISIBLE or INVISIBLE on the column of a generated primary key. */
    @Nullable
    Boolean generatedKeyInvisible;

    @Nullable
    RowMove rowMove;

    boolean sequence;
    boolean ignore;

    boolean ifTableExists;
    boolean onlyRenames;

    /** Whether the server defines the table anew, which it does even for FORCE or a comment. */
    boolean redefines;
}
