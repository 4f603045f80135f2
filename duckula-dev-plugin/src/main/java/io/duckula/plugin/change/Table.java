package io.duckula.plugin.change;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One version of a table's definition. Immutable. A source keeps handing out the same instance until the definition
 * changes, so work that depends only on the table belongs in a {@link TableCache}.
 */
public interface Table {
    /** Starts a table without columns, key or rule items, in UTC. */
    static Builder builder(String database, String name) {
        return new Builder(database, name);
    }

    /** The physical database name; for PostgreSQL, the schema. */
    String database();

    /** The physical table name. */
    String name();

    /** The columns in table order. Empty for a {@link Operation#DDL} change whose table is gone or not known. */
    List<Column> columns();

    /** Indexes into {@link #columns()} of the primary key, else of the first NOT NULL unique key, else none. */
    List<Integer> key();

    /** The unique keys over whole columns or their prefixes, as far as they are known. {@link #key()} is usually among them. */
    default List<UniqueKey> uniqueKeys() {
        return List.of();
    }

    /** The zone in which TIMESTAMP values are printed, and in which other dates and times are to be read. */
    ZoneId zone();

    /** The rule that captured this table. */
    Rule rule();

    /** The index of the column of this name; failing that, of one whose name differs only in case; -1 if there is none. */
    default int indexOf(String column) {
        List<Column> columns = columns();
        int alike = -1;
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(column)) {
                return i;
            }
            alike = alike < 0 && columns.get(i).name().equalsIgnoreCase(column) ? i : alike;
        }
        return alike;
    }

    /** The name of the column at this index. */
    default String columnName(int column) {
        return columns().get(column).name();
    }

    /** The names of all columns, in table order. */
    default List<String> columnNames() {
        return columns().stream().map(Column::name).toList();
    }

    /** The names of the columns of {@link #key()}, in its order. */
    default List<String> keyNames() {
        return key().stream().map(this::columnName).toList();
    }

    /** {@code database.name}, for messages. */
    default String qualifiedName() {
        return database() + "." + name();
    }

    /** Starts a copy of this table. */
    default Builder toBuilder() {
        return builder(database(), name())
                .columns(columns())
                .key(key())
                .uniqueKeys(uniqueKeys())
                .zone(zone())
                .rule(rule());
    }

    /** Builds a {@link Table}; each method sets the property of its name. */
    final class Builder {
        private final String database;
        private final String name;
        private List<Column> columns = List.of();
        private List<Integer> key = List.of();
        private List<UniqueKey> uniqueKeys = List.of();
        private ZoneId zone = ZoneOffset.UTC;
        private Rule rule = Rule.of(Map.of());

        private Builder(String database, String name) {
            this.database = database;
            this.name = name;
        }

        /** Sets {@link Table#columns()}. */
        public Builder columns(List<Column> value) {
            columns = List.copyOf(value);
            return this;
        }

        /** Sets {@link Table#key()}. */
        public Builder key(List<Integer> value) {
            key = List.copyOf(value);
            return this;
        }

        /** Sets {@link Table#uniqueKeys()}. One with a column that the table lacks is left out. */
        public Builder uniqueKeys(List<UniqueKey> value) {
            uniqueKeys = List.copyOf(value);
            return this;
        }

        /** Sets {@link Table#zone()}. */
        public Builder zone(ZoneId value) {
            zone = value;
            return this;
        }

        /** Sets {@link Table#rule()}. */
        public Builder rule(Rule value) {
            rule = value;
            return this;
        }

        /** The table. Throws {@link IndexOutOfBoundsException} if the key names a column that it lacks. */
        public Table build() {
            key.forEach(index -> Objects.checkIndex(index, columns.size()));
            List<String> names = columns.stream().map(Column::name).toList();
            return new PlainTable(
                    database,
                    name,
                    columns,
                    key,
                    uniqueKeys.stream()
                            .filter(unique -> names.containsAll(unique.columns()))
                            .toList(),
                    zone,
                    rule);
        }
    }
}
