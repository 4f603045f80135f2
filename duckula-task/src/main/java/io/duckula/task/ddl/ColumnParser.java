package io.duckula.task.ddl;

import io.duckula.task.schema.ForeignKey;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.value.MysqlCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a column's definition: its name, type and attributes. */
final class ColumnParser {
    private final Tokens tokens;
    private final Clauses clauses;
    private final ColumnDefinition column;
    private final boolean conditional;
    private String constraintName = "";

    private ColumnParser(Tokens tokens, Clauses clauses, String name, boolean conditional) {
        this.tokens = tokens;
        this.clauses = clauses;
        this.column = new ColumnDefinition(name);
        this.conditional = conditional;
    }

    /** Reads what follows a column's name, and adds the column and the keys that it declares to the clauses. */
    static void parse(Tokens tokens, Clauses clauses, String name, @Nullable String replaces, boolean conditional) {
        ColumnParser parser = new ColumnParser(tokens, clauses, name, conditional);
        TypeParser.parse(tokens, parser.column);
        while (!tokens.atItemEnd() && !parser.atTrailingClause()) {
            parser.attribute();
        }
        parser.addKeys();
        String after = null;
        if (tokens.accept("FIRST")) {
            after = "";
        } else if (tokens.accept("AFTER")) {
            after = tokens.name();
        }
        clauses.columns.add(new Clauses.ColumnClause(parser.column, replaces, after, conditional));
    }

    private boolean atTrailingClause() {
        return tokens.at("FIRST")
                || tokens.at("AFTER")
                || tokens.at("PARTITION")
                || tokens.at("REMOVE", "PARTITIONING");
    }

    private void addKeys() {
        if (column.primaryKey) {
            addKey(IndexSchema.Kind.PRIMARY);
        }
        if (column.unique && !(column.primaryKey && tokens.session().mariaDb())) {
            addKey(IndexSchema.Kind.UNIQUE);
        }
    }

    private void addKey(IndexSchema.Kind kind) {
        IndexSchema index = new IndexSchema("", kind, List.of(new IndexSchema.Part(column.name, 0)), false);
        clauses.indexes.add(new Clauses.IndexClause(index, conditional));
    }

    private void attribute() {
        if (typeAttribute() || keyAttribute() || valueAttribute() || generation()) {
            return;
        }
        if (tokens.accept("WITH", "SYSTEM", "VERSIONING")) {
            clauses.systemVersioned = true;
        } else if (tokens.at("VISIBLE") || tokens.at("INVISIBLE")) {
            column.invisible = tokens.next().is("INVISIBLE");
        } else if (tokens.acceptAny("STORED", "PERSISTENT")) {
            column.stored = true;
        } else if (!ignoredAttribute()) {
            throw tokens.unexpected();
        }
    }

    private boolean typeAttribute() {
        if (TableOptions.acceptCharsetKeyword(tokens)) {
            column.charset = TableOptions.charsetName(tokens);
            return true;
        }
        switch (tokens.peek().keyword()) {
            case "UNSIGNED" -> column.unsigned = true;
            case "ZEROFILL" -> column.zerofill = true;
            case "ASCII" -> column.charset = "latin1";
            case "UNICODE" -> column.charset = "ucs2";
            case "BYTE" -> column.charset = MysqlCharsets.BINARY;
            case "COLLATE" -> {
                tokens.next();
                String charset = MysqlCharsets.ofCollation(tokens.settingName());
                column.charset = column.charset == null ? charset : column.charset;
                return true;
            }
            default -> {
                return false;
            }
        }
        tokens.next();
        return true;
    }

    private boolean keyAttribute() {
        if (tokens.accept("PRIMARY", "KEY") || tokens.accept("KEY")) {
            column.primaryKey = true;
        } else if (tokens.accept("UNIQUE")) {
            tokens.accept("KEY");
            column.unique = true;
        } else if (tokens.accept("SERIAL", "DEFAULT", "VALUE")) {
            column.unique = true;
            column.autoIncrement = true;
            column.nullable = false;
        } else if (tokens.accept("CONSTRAINT")) {
            constraintName = tokens.at("CHECK") || tokens.at("REFERENCES") ? "" : tokens.name();
        } else if (tokens.at("REFERENCES")) {
            boolean cascades = KeyParser.references(tokens);
            // Older servers read the clause and throw it away.
            if (tokens.session().isAtLeast(90000, 100500)) {
                KeyParser.addForeignKey(
                        clauses,
                        new ForeignKey(constraintName, cascades),
                        constraintName,
                        List.of(new IndexSchema.Part(column.name, 0)),
                        conditional);
            }
        } else {
            return false;
        }
        return true;
    }

    private boolean valueAttribute() {
        if (tokens.accept("NOT", "NULL")) {
            tokens.accept("ENABLE");
            column.nullable = false;
        } else if (tokens.accept("NULL")) {
            column.nullable = true;
        } else if (tokens.accept("AUTO_INCREMENT")) {
            column.autoIncrement = true;
            column.nullable = false;
        } else if (tokens.accept("DEFAULT")) {
            column.hasDefault = !tokens.at("NULL");
            skipValue();
        } else if (tokens.accept("ON", "UPDATE")) {
            skipValue();
        } else {
            return false;
        }
        return true;
    }

    private boolean generation() {
        if (!tokens.accept("GENERATED", "ALWAYS", "AS") && !tokens.accept("AS")) {
            return false;
        }
        column.generated = true;
        if (tokens.accept("ROW")) {
            column.rowEnd = tokens.at("END");
            column.stored = true;
            column.nullable = false;
        }
        tokens.skip();
        return true;
    }

    private boolean ignoredAttribute() {
        if (tokens.acceptAny("SIGNED", "BINARY", "VIRTUAL", "ENFORCED")
                || tokens.accept("NOT", "ENFORCED")
                || tokens.accept("NOT", "SECONDARY")
                || tokens.accept("WITHOUT", "SYSTEM", "VERSIONING")) {
            return true;
        }
        if (tokens.peek().isName() && tokens.peek(1).is("=")) {
            tokens.next();
            tokens.next();
        } else if (tokens.accept("COMPRESSED")) {
            return true;
        } else if (!tokens.acceptAny(
                        "COMMENT",
                        "CHECK",
                        "COLUMN_FORMAT",
                        "STORAGE",
                        "SRID",
                        "ENGINE_ATTRIBUTE",
                        "SECONDARY_ENGINE_ATTRIBUTE")
                && !tokens.accept("WITH", "COMPRESSION_DICTIONARY")) {
            return false;
        }
        tokens.skip();
        return true;
    }

    /** Takes a default: a literal in any spelling, a call, or an expression in brackets. */
    private void skipValue() {
        while (tokens.peek().kind() == Token.Kind.SYMBOL && !tokens.at("(") && !tokens.atItemEnd() && !tokens.at("{")) {
            tokens.next();
        }
        if (tokens.at("CASE") || tokens.at("{")) {
            skipNested(tokens.peek().keyword(), tokens.at("{") ? "}" : "END");
            return;
        }
        if (!tokens.accept("NEXT", "VALUE", "FOR")) {
            tokens.accept("PREVIOUS", "VALUE", "FOR");
        }
        boolean word = tokens.peek().isName();
        tokens.skip();
        while (word && tokens.accept(".")) {
            tokens.name();
        }
        if (word && (tokens.at("(") || tokens.peek().kind() == Token.Kind.BINARY)) {
            tokens.skip();
        }
        while (tokens.peek().kind() == Token.Kind.STRING) {
            tokens.next();
        }
    }

    private void skipNested(String open, String close) {
        int depth = 0;
        do {
            depth += tokens.at(open) ? 1 : 0;
            depth -= tokens.at(close) ? 1 : 0;
            tokens.skip();
        } while (depth > 0);
    }
}
