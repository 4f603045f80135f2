package io.duckula.dump.document;

import io.duckula.common.spec.Embed;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.Spelling;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.LogicalType;
import io.duckula.plugin.change.Table;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns of one part of a document, given one version of its table and of each below it. Immutable, and equal only to itself. */
public final class DocumentShape {
    private final DocumentPart part;
    private final Table plain;
    private final Set<String> hidden;
    private final List<DocumentShape> parts;
    private final int[] shown;
    private final Table table;

    /** {@code hidden} names the columns of {@code plain} that were only read for a join or a filter. */
    private DocumentShape(DocumentPart part, Table plain, Set<String> hidden, List<DocumentShape> parts) {
        this.part = part;
        this.plain = plain;
        this.hidden = hidden;
        this.parts = parts;
        List<Integer> kept = IntStream.range(0, plain.columns().size())
                .filter(column -> !hidden.contains(plain.columnName(column)))
                .boxed()
                .toList();
        this.shown = kept.stream().mapToInt(Integer::intValue).toArray();
        this.table = plain.toBuilder()
                .columns(Stream.concat(
                                kept.stream().map(plain.columns()::get),
                                parts.stream().map(DocumentShape::asColumn))
                        .toList())
                .key(plain.key().stream().map(kept::indexOf).toList())
                .build();
    }

    /**
     * The shape of what the source has.
     *
     * @param tables gives each part's table as it is now
     * @throws SpecTextException if two of them cannot be joined
     */
    public static DocumentShape of(DocumentPart part, Function<DocumentPart, Table> tables) {
        Table plain = tables.apply(part);
        List<DocumentShape> parts =
                part.parts().stream().map(below -> of(below, tables)).toList();
        parts.forEach(below -> below.requireJoin(plain));
        List<String> wanted = part.isRoot() ? List.of() : part.embed().columns();
        List<Integer> named = Keys.positionsIn(plain, wanted);
        Set<String> hidden = Set.copyOf(Keys.namesOf(
                plain,
                IntStream.range(0, plain.columns().size())
                        .filter(column -> !wanted.isEmpty()
                                && !named.contains(column)
                                && !plain.key().contains(column))
                        .boxed()
                        .toList()));
        for (DocumentShape below : part.isRoot() || !part.embed().isLink() ? parts : List.<DocumentShape>of()) {
            Embed embed = below.part.embed();
            int same = plain.indexOf(embed.name());
            if (same >= 0 && !hidden.contains(plain.columnName(same))) {
                throw new SpecTextException(
                        embed.member().replaceFirst("\\.[^.]+(\\.through)?$", ""),
                        embed.name(),
                        0,
                        "The embed " + embed.name() + " has the name of a column of " + plain.qualifiedName() + ".",
                        "Give it another.");
            }
        }
        return new DocumentShape(part, plain, hidden, parts);
    }

    private void requireJoin(Table above) {
        Embed embed = part.embed();
        Table referring = embed.isList() ? plain : above;
        Table referred = embed.isList() ? above : plain;
        List<String> columns = embed.isList() ? embed.foreignKey() : embed.via();
        for (Table each : embed.isLink()
                ? List.of(referred)
                : List.of(referred, part.above().isRoot() ? above : referred, plain)) {
            if (each.key().isEmpty()) {
                throw new SpecTextException(
                        embed.member() + ".table",
                        embed.written(),
                        0,
                        each.qualifiedName() + " has no key, which " + embed.member() + " needs.",
                        "Give it a primary key.");
            }
        }
        if (columns.size() != referred.key().size()) {
            throw mistake(
                    columns.get(0),
                    "does not have as many columns as the key of " + referred.qualifiedName() + ", which is "
                            + Keys.namesOf(referred, referred.key()) + ".",
                    "List one for each, in that order.");
        }
        for (int index = 0; index < columns.size(); index++) {
            Column column = column(referring, columns.get(index), part.joinMember());
            Column key = referred.columns().get(referred.key().get(index));
            if (isNumber(column) != isNumber(key)
                    || column.type().isBinary() != key.type().isBinary()) {
                throw mistake(
                        columns.get(index),
                        "joins " + referring.qualifiedName() + "." + column.name() + ", which is "
                                + column.declaredType() + ", with " + referred.qualifiedName() + "." + key.name()
                                + ", which is " + key.declaredType() + ".",
                        "Name the column that holds that key.");
            }
        }
    }

    private static boolean isNumber(Column column) {
        return column.type().isIntegral() || column.type() == ColumnType.DECIMAL;
    }

    private SpecTextException mistake(String word, String problem, String cure) {
        return new SpecTextException(
                part.joinMember(), word, 0, "The field " + part.joinMember() + " " + problem, cure);
    }

    /** Throws {@link SpecTextException} if the table lacks the column that a member of the spec names. */
    public static Column column(Table table, String name, String member) {
        if (table.indexOf(name) < 0) {
            throw new SpecTextException(
                    member,
                    name,
                    0,
                    "The field " + member + " names the column '" + name + "', which " + table.qualifiedName()
                            + " does not have.",
                    Spelling.suggest(name, table.columnNames()));
        }
        return table.columns().get(table.indexOf(name));
    }

    private Column asColumn() {
        return Column.builder(part.embed().name(), ColumnType.JSON)
                .logicalType(part.isList() ? LogicalType.ROWS : LogicalType.ROW)
                .embedded(part.embed().isLink() ? parts.get(0).table : table)
                .build();
    }

    /** This shape once its own rows have become those of {@code own}, and the rows below it have passed the same filters. */
    DocumentShape after(Table own, List<DocumentShape> below, UnaryOperator<String> renamed) {
        return new DocumentShape(part, own, hidden.stream().map(renamed).collect(Collectors.toSet()), below);
    }

    DocumentPart part() {
        return part;
    }

    /** The table of the rows without what they embed. */
    Table plain() {
        return plain;
    }

    /** The columns that are shown of {@link #plain}, and then one for each of the {@link #parts}. */
    public Table table() {
        return table;
    }

    List<DocumentShape> parts() {
        return parts;
    }

    /** The column of {@link #plain} that one of {@link #table} shows; -1 if it embeds rows. */
    int plainColumn(int column) {
        return column < shown.length ? shown[column] : -1;
    }

    /** Which of the {@link #parts} a column of {@link #table} embeds. */
    int partOf(int column) {
        return column - shown.length;
    }
}
