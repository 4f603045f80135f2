package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.source.catalog.TableName;
import io.duckula.sandbox.MysqlServer;
import io.duckula.task.value.SqlNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The tables that a stream of JSON lines leaves, to be compared with what MySQL holds. */
public final class FoldedTables {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern BYTES = Pattern.compile(".*(binary|blob|geom.*|point|linestring|polygon)|vector");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("(tiny|small|medium|big)?int|year|bit");

    private final boolean exactlyOnce;
    private final Map<String, Folded> tables = new TreeMap<>();

    private FoldedTables(boolean exactlyOnce) {
        this.exactlyOnce = exactlyOnce;
    }

    /** Folds a stream in which each before image must be the row that was delivered last. */
    public static FoldedTables exactly(List<String> lines) {
        return new FoldedTables(true).fold(lines);
    }

    /** Folds a stream that may repeat stretches of itself, by key. */
    public static FoldedTables allowingRepeats(List<String> lines) {
        return new FoldedTables(false).fold(lines);
    }

    public static JsonNode parse(String line) {
        try {
            return JSON.readTree(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private FoldedTables fold(List<String> lines) {
        for (String line : lines) {
            JsonNode change = parse(line);
            String name = change.get("table").asText();
            Folded table = tables.computeIfAbsent(name, unused -> new Folded());
            switch (change.path("kind").asText()) {
                case "" -> table.apply(change);
                case "alter" -> table.all().forEach(table.outdated::add);
                case "rename" -> tables.put(change.at("/to/table").asText(), tables.remove(name));
                case "truncate", "drop" -> tables.remove(name);
                default -> assertThat(change.get("kind").asText()).isEqualTo("create");
            }
        }
        return this;
    }

    /** Asserts that the database holds these rows and no others; a column that a row predates must be NULL. */
    public void assertEqualTo(MysqlServer mysql, String database) {
        Map<String, Map<String, String>> columns = new TreeMap<>();
        mysql.query("SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema = '"
                        + database
                        + "' AND BINARY table_name IN (SELECT BINARY table_name FROM information_schema.tables WHERE table_schema = '"
                        + database + "' AND table_type <> 'VIEW') ORDER BY ordinal_position")
                .forEach(row -> columns.computeIfAbsent(row.get(0), unused -> new LinkedHashMap<>())
                        .put(row.get(1), row.get(2)));
        tables.forEach((name, table) -> assertThat(table.all().isEmpty() || columns.containsKey(name))
                .as("%s exists", name)
                .isTrue());
        columns.forEach((name, types) -> {
            Folded table = tables.getOrDefault(name, new Folded());
            List<String> streamed = table.all().stream()
                    .map(row -> table.spell(row, types))
                    .sorted()
                    .toList();
            List<String> stored = storedRows(mysql, new TableName(database, name), types);
            for (int i = 0; i < Math.min(streamed.size(), stored.size()); i++) {
                assertThat(streamed.get(i)).as("row %s of %s", i, name).isEqualTo(stored.get(i));
            }
            assertThat(streamed.size()).as("rows of %s", name).isEqualTo(stored.size());
        });
    }

    private static List<String> storedRows(MysqlServer mysql, TableName table, Map<String, String> types) {
        String selected = types.entrySet().stream()
                .map(column -> {
                    String value = SqlNames.quote(column.getKey())
                            + Map.of("bit", " + 0", "float", " + 0e0").getOrDefault(column.getValue(), "");
                    return "HEX("
                            + (BYTES.matcher(column.getValue()).matches()
                                    ? value
                                    : "CONVERT(" + value + " USING utf8mb4)")
                            + ")";
                })
                .collect(Collectors.joining(", "));
        List<String> rows = new ArrayList<>();
        for (List<String> cells : mysql.query("SELECT " + selected + " FROM " + SqlNames.quote(table))) {
            Iterator<String> cell = cells.iterator();
            rows.add(types.values().stream()
                    .map(type -> spell(type, unhex(type, cell.next())))
                    .toList()
                    .toString());
        }
        Collections.sort(rows);
        return rows;
    }

    private static String unhex(String type, String hex) {
        if (hex == null) {
            return null;
        }
        byte[] bytes = HexFormat.of().parseHex(hex);
        return BYTES.matcher(type).matches() ? Base64.getEncoder().encodeToString(bytes) : new String(bytes, UTF_8);
    }

    /** Numbers count by value; all else must be the very text that MySQL prints. */
    private static String spell(String type, String text) {
        if (text == null) {
            return "NULL";
        }
        return switch (type) {
            case "float" -> Float.toString((float) Double.parseDouble(text));
            case "double" -> Double.toString(Double.parseDouble(text));
            default -> WHOLE_NUMBER.matcher(type).matches() ? new BigInteger(text).toString() : "'" + text + "'";
        };
    }

    private final class Folded {
        private final Set<JsonNode> outdated = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Map<Object, List<JsonNode>> rows = new HashMap<>();
        private List<String> key = List.of();

        List<JsonNode> all() {
            return rows.values().stream().flatMap(List::stream).toList();
        }

        void apply(JsonNode change) {
            List<String> newKey =
                    change.get("key").valueStream().map(JsonNode::asText).toList();
            if (!newKey.equals(key)) {
                List<JsonNode> earlier = all();
                key = newKey;
                rows.clear();
                earlier.forEach(row -> namesakes(row).add(row));
            }
            JsonNode before = change.get("before");
            JsonNode after = change.get("after");
            if (!before.isNull()) {
                List<JsonNode> held = namesakes(before);
                JsonNode removed = held.isEmpty() ? null : held.remove(0);
                if (exactlyOnce && !outdated.contains(removed)) {
                    assertThat((Object) before).as("a before image").isEqualTo(removed);
                }
            }
            if (!after.isNull()) {
                if (!key.isEmpty()) {
                    assertThat(exactlyOnce && !namesakes(after).isEmpty())
                            .as("a second row with the key of %s", after)
                            .isFalse();
                    namesakes(after).clear();
                }
                namesakes(after).add(after);
            }
        }

        private List<JsonNode> namesakes(JsonNode row) {
            return rows.computeIfAbsent(
                    key.isEmpty() ? row : key.stream().map(row::path).toList(), unused -> new ArrayList<>());
        }

        String spell(JsonNode row, Map<String, String> types) {
            if (exactlyOnce && !outdated.contains(row)) {
                assertThat(row.fieldNames()).toIterable().containsExactlyElementsOf(types.keySet());
            }
            List<String> values = new ArrayList<>();
            types.forEach((column, type) -> {
                JsonNode value = row.path(column);
                if (row.hasNonNull(column) && !outdated.contains(row)) {
                    boolean number =
                            WHOLE_NUMBER.matcher(type).matches() || type.equals("float") || type.equals("double");
                    assertThat(value.isNumber())
                            .as("%s is a JSON number", column)
                            .isEqualTo(number);
                }
                values.add(FoldedTables.spell(type, value.asText(null)));
            });
            return values.toString();
        }
    }
}
