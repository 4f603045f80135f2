package io.duckula.plugin.change;

import java.util.List;

/** One column of a {@link Table}. Immutable. */
public interface Column {
    /** Starts a nullable, signed column. */
    static Builder builder(String name, ColumnType type) {
        return new Builder(name, type);
    }

    /** The name, in the letter case that the source has. */
    String name();

    /** The family of the type; {@link #declaredType()} has the details. */
    ColumnType type();

    /** The type as the source declares it, such as {@code decimal(12,2) unsigned}; empty if it is not known. */
    String declaredType();

    /** The source's own code for the type; for MySQL, the type byte of the binlog's table map. -1 if not known. */
    int nativeType();

    /** Whether the column is a number that is declared UNSIGNED. */
    boolean unsigned();

    /** Whether the column may hold NULL. */
    boolean nullable();

    /** Whether the source computes the value, so that a copy of the table must not be given it. */
    boolean generated();

    /** The fraction digits of a DECIMAL, TIME, DATETIME or TIMESTAMP; otherwise 0. */
    int scale();

    /** The members of an ENUM or SET, in declared order; otherwise empty. */
    List<String> labels();

    /** The source's name for the charset in which it stores text, such as {@code latin1}; empty if there is none or it is not known. */
    default String charset() {
        return "";
    }

    /** Builds a {@link Column}; each method sets the property of its name. */
    final class Builder {
        private final String name;
        private final ColumnType type;
        private String declaredType = "";
        private int nativeType = -1;
        private boolean unsigned;
        private boolean nullable = true;
        private boolean generated;
        private int scale;
        private List<String> labels = List.of();
        private String charset = "";

        private Builder(String name, ColumnType type) {
            this.name = name;
            this.type = type;
        }

        /** Sets {@link Column#declaredType()}. */
        public Builder declaredType(String value) {
            declaredType = value;
            return this;
        }

        /** Sets {@link Column#nativeType()}. */
        public Builder nativeType(int value) {
            nativeType = value;
            return this;
        }

        /** Sets {@link Column#unsigned()}. */
        public Builder unsigned(boolean value) {
            unsigned = value;
            return this;
        }

        /** Sets {@link Column#nullable()}. */
        public Builder nullable(boolean value) {
            nullable = value;
            return this;
        }

        /** Sets {@link Column#generated()}. */
        public Builder generated(boolean value) {
            generated = value;
            return this;
        }

        /** Sets {@link Column#scale()}. */
        public Builder scale(int value) {
            scale = value;
            return this;
        }

        /** Sets {@link Column#labels()}. */
        public Builder labels(List<String> value) {
            labels = List.copyOf(value);
            return this;
        }

        /** Sets {@link Column#charset()}. */
        public Builder charset(String value) {
            charset = value;
            return this;
        }

        /** The column, which later calls on this builder do not change. */
        public Column build() {
            return new PlainColumn(
                    name, type, declaredType, nativeType, unsigned, nullable, generated, scale, labels, charset);
        }
    }
}
