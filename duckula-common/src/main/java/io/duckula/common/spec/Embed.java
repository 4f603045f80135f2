package io.duckula.common.spec;

import io.duckula.common.rule.NameCase;
import io.duckula.common.rule.TablePattern;
import io.duckula.common.text.UserInput;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rows of one table within a document. Exactly one of {@code via} and {@code foreignKey} is given.
 *
 * @param name that of its field
 * @param member where the index's spec has it
 * @param written the text of {@code table}
 * @param via the columns of the row above that hold this one's key
 * @param foreignKey the columns of these rows that hold the key of the row above
 * @param columns those that are wanted besides the key; empty for all
 * @param isLink whether its rows only lead to those of its one embed, which take their place
 */
public record Embed(
        String name,
        String member,
        String written,
        TablePattern table,
        List<String> via,
        List<String> foreignKey,
        List<String> columns,
        List<Embed> embeds,
        boolean isLink) {
    private static final List<String> RELATIONS = List.of("via", "foreignKey", "through");

    /** The member {@code embed} of an index, or of another embed. */
    static List<Embed> readAll(FieldReader above, String prefix) {
        FieldReader all = above.mapping("embed");
        return all.names().stream()
                .map(name -> read(name, all, prefix + "embed." + name))
                .toList();
    }

    private static Embed read(String name, FieldReader all, String member) {
        FieldReader fields = all.mapping(name);
        if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_-]*")) {
            all.refuse(
                    name,
                    UserInput.quote(name) + " cannot name a field.",
                    "Use letters and digits, and _ and - after the first.");
        }
        if (RELATIONS.stream().filter(fields::has).count() != 1) {
            all.refuse(
                    name,
                    "The field " + member + " needs exactly one of via, foreignKey and through.",
                    "Write via for the column above that holds its key, foreignKey for its column that holds the key above, or through for a table between them.");
        }
        String table = table(fields);
        List<String> columns = fields.list("columns", text -> text);
        List<Embed> embeds = readAll(fields, member + ".");
        if (!fields.has("through")) {
            return new Embed(
                    name,
                    member,
                    table,
                    TablePattern.parse(table),
                    fields.list("via", text -> text),
                    fields.list("foreignKey", text -> text),
                    columns,
                    embeds,
                    false);
        }
        FieldReader link = fields.mapping("through");
        String between = table(link);
        Embed target = new Embed(
                name,
                member,
                table,
                TablePattern.parse(table),
                link.demand("via").list("via", text -> text),
                List.of(),
                columns,
                embeds,
                false);
        return new Embed(
                name,
                member + ".through",
                between,
                TablePattern.parse(between),
                List.of(),
                link.demand("foreignKey").list("foreignKey", text -> text),
                List.of(),
                List.of(target),
                true);
    }

    private static String table(FieldReader fields) {
        return fields.required("table", FilterFields::pattern, "*.*");
    }

    /** Whether the row above has many of these. */
    public boolean isList() {
        return !foreignKey.isEmpty();
    }

    /** This one and all below it. */
    public Stream<Embed> andBelow() {
        return Stream.concat(Stream.of(this), embeds.stream().flatMap(Embed::andBelow));
    }

    Embed withCase(NameCase ofSource) {
        return new Embed(
                name,
                member,
                written,
                table.withCase(ofSource),
                via,
                foreignKey,
                columns,
                embeds.stream().map(below -> below.withCase(ofSource)).toList(),
                isLink);
    }
}
