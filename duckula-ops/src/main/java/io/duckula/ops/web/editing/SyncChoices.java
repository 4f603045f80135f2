package io.duckula.ops.web.editing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.catalog.TableSummary;
import io.duckula.common.text.UserInput;
import io.duckula.ops.catalog.JoinGuess;
import io.duckula.ops.catalog.SyncPlan.Pick;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the user has chosen so far in the guided flow. It travels in the form, so every tab has its own. */
public final class SyncChoices {

    public static final String INSTANCE = "sync.instance";
    public static final String DATABASE = "sync.database";
    public static final String MIDDLEWARE = "sync.middleware";
    public static final String NAME = "sync.name";
    public static final String TABLE = "sync.table.";
    public static final String PARENT = "sync.parent.";
    public static final String KEY = "sync.key.";

    private final Map<String, String> values = new TreeMap<>();

    public SyncChoices(Map<String, String> inputs) {
        inputs.forEach((name, value) -> {
            if (name.startsWith("sync.")) {
                values.put(name, value);
            }
        });
    }

    /** A table's name as text that is safe in the name of an input. */
    public static String token(TableName table) {
        return URLEncoder.encode(table.database(), UTF_8) + "/" + URLEncoder.encode(table.table(), UTF_8);
    }

    public String get(String name) {
        return values.getOrDefault(name, "");
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public void set(String name, String value) {
        values.put(name, value);
    }

    /** The choices that the step on show has no input for, to be carried along unseen. */
    public List<Option> except(List<String> shown) {
        return values.entrySet().stream()
                .filter(value -> !shown.contains(value.getKey()))
                .map(value -> new Option(value.getValue(), value.getKey(), "", false))
                .toList();
    }

    /** The ticked tables. A tick holds its instance, and does not count for another. */
    public List<TableName> tables() {
        return values.entrySet().stream()
                .filter(tick ->
                        tick.getKey().startsWith(TABLE) && tick.getValue().equals(get(INSTANCE)))
                .map(tick -> tick.getKey().substring(TABLE.length()).split("/", -1))
                .filter(parts -> parts.length == 2 && Stream.of(parts).allMatch(SyncChoices::isEncoded))
                .map(parts -> new TableName(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8)))
                .toList();
    }

    private static boolean isEncoded(String text) {
        return text.replaceAll("%\\p{XDigit}{2}", "").indexOf('%') < 0;
    }

    /** Each table's place in a join: as the user has set it, else as the foreign keys suggest. */
    public List<Pick> picks(List<TableSummary> tables) {
        List<Pick> guessed = JoinGuess.of(tables);
        List<Pick> picks = new ArrayList<>();
        for (TableSummary table : tables) {
            String token = token(table.name());
            String key = UserInput.trim(get(KEY + token));
            picks.add(
                    has(PARENT + token)
                            ? tables.stream()
                                    .filter(parent -> token(parent.name()).equals(get(PARENT + token)))
                                    .findFirst()
                                    .map(parent -> new Pick(
                                            table.name(),
                                            parent.name(),
                                            key.isEmpty() ? JoinGuess.foreignKey(table, parent) : key))
                                    .orElseGet(() -> new Pick(table.name(), null, ""))
                            : guessed.get(picks.size()));
        }
        return picks;
    }
}
