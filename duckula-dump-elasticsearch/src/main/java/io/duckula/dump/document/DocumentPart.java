package io.duckula.dump.document;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.spec.Embed;
import io.duckula.common.spec.IndexSpec;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.Spelling;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One physical table in the documents of one root table, with those that it embeds. Immutable once built, and equal only to itself. */
public final class DocumentPart {
    private static final Pattern SHARD_NUMBER = Pattern.compile("(?s).*?(\\d*)");

    private final @Nullable Embed embed;
    private final @Nullable DocumentPart above;
    private final Table table;
    private final TableRequest request;
    private final List<DocumentPart> parts = new ArrayList<>();

    private DocumentPart(@Nullable Embed embed, @Nullable DocumentPart above, Table table, TableRequest request) {
        this.embed = embed;
        this.above = above;
        this.table = table;
        this.request = request;
    }

    /**
     * Finds the tables of a root's documents.
     *
     * @param isFiltered says of a table whether filters may read any of its columns
     * @throws SpecTextException if the index's embeds do not fit the catalog
     */
    public static DocumentPart ofRoot(IndexSpec index, Table root, Catalog catalog, Predicate<Table> isFiltered) {
        DocumentPart part = new DocumentPart(null, null, root, TableRequest.like(root));
        part.add(index.embeds(), catalog, isFiltered);
        return part;
    }

    private void add(List<Embed> embeds, Catalog catalog, Predicate<Table> isFiltered) {
        for (Embed below : embeds) {
            TableName name = choose(below, catalog.tables().keySet());
            Table found = requireNonNull(catalog.find(name)).toTable(name, Embeds.RULE, table.zone());
            boolean narrow = (below.isLink() || !below.columns().isEmpty()) && !isFiltered.test(found);
            DocumentPart part = new DocumentPart(
                    below, this, found, new TableRequest(name, Embeds.RULE, narrow ? usedColumns(below) : Set.of()));
            parts.add(part);
            part.add(below.embeds(), catalog, isFiltered);
        }
    }

    private static Set<String> usedColumns(Embed embed) {
        return Stream.concat(
                        Stream.of(embed.columns(), embed.foreignKey()),
                        embed.embeds().stream().map(Embed::via))
                .flatMap(List::stream)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** A shard embeds the tables of its own database, and of its own number, where the pattern can stand for those. */
    private TableName choose(Embed below, Set<TableName> all) {
        TableName root = root().name();
        String number = shardNumber(root.table());
        boolean sameDatabase = below.table().rules().mayMatchDatabase(root.database());
        boolean sameNumber = !number.isEmpty() && below.written().endsWith("_");
        List<TableName> found = all.stream()
                .filter(name -> (!sameDatabase || name.database().equals(root.database()))
                        && (!sameNumber || shardNumber(name.table()).equals(number)))
                .filter(name -> below.table().matches(name))
                .toList();
        if (found.size() == 1) {
            return found.get(0);
        }
        String nearest = Spelling.nearest(
                below.written(), all.stream().map(TableName::toString).toList());
        throw new SpecTextException(
                below.member() + ".table",
                below.written(),
                0,
                "For " + root + ", the field " + below.member() + " picks "
                        + (found.isEmpty()
                                ? "no table."
                                : found.size() + " tables, such as " + found.get(0) + " and " + found.get(1) + "."),
                !found.isEmpty()
                        ? "Name one table. A shard embeds those of its own database and number."
                        : (nearest == null ? "" : "Did you mean " + nearest + "? ")
                                + "Check its spelling and letter case, and the SELECT grant.");
    }

    private static String shardNumber(String table) {
        Matcher number = SHARD_NUMBER.matcher(table);
        return number.matches() ? number.group(1) : "";
    }

    public boolean isRoot() {
        return above == null;
    }

    /** Not for the root. */
    public Embed embed() {
        return requireNonNull(embed);
    }

    /** Not for the root. */
    public DocumentPart above() {
        return requireNonNull(above);
    }

    public DocumentPart root() {
        return above == null ? this : above.root();
    }

    public TableName name() {
        return request.name();
    }

    /** With every column, as it was when this was built. */
    public Table table() {
        return table;
    }

    /** Asks for the columns that a document needs. */
    public TableRequest request() {
        return request;
    }

    public List<String> key() {
        return Keys.namesOf(table, table.key());
    }

    List<DocumentPart> parts() {
        return parts;
    }

    /** This one and all below it. */
    public Stream<DocumentPart> andBelow() {
        return Stream.concat(Stream.of(this), parts.stream().flatMap(DocumentPart::andBelow));
    }

    /** Whether each of its rows holds the key of the row above. */
    public boolean isList() {
        return embed != null && embed.isList();
    }

    /** The fields that lead to its rows. */
    public List<String> path() {
        if (embed == null) {
            return List.of();
        }
        return embed.isLink()
                ? above().path()
                : Stream.concat(above().path().stream(), Stream.of(embed.name()))
                        .toList();
    }

    /** Where the spec has the columns that join it to the row above. */
    String joinMember() {
        return isList()
                ? embed().member() + ".foreignKey"
                : embed().member() + (!above().isRoot() && above().embed().isLink() ? ".through.via" : ".via");
    }
}
