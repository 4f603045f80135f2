package io.duckula.task.ddl;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as DDL spells it, before its table lends it a charset. The parser fills it, and nothing changes it afterwards.
 */
final class ColumnDefinition {
    final String name;
    final List<Token> labels = new ArrayList<>();

    /** As information_schema would name it, were there no charset or length to consider. */
    String type = "";

    /** -1 where none is written. */
    long length = -1;

    int scale;
    boolean unsigned;
    boolean zerofill;

    @Nullable
    String charset;

    @Nullable
    Boolean nullable;

    boolean generated;
    boolean stored;
    boolean autoIncrement;
    boolean hasDefault;
    boolean primaryKey;
    boolean unique;
    boolean rowEnd;
    boolean invisible;

    ColumnDefinition(String name) {
        this.name = name;
    }
}
