package io.duckula.redis;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.serializer.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;

/** Reads rows back. A hash is compared field by field, and the message of a string is left to the host. */
final class RedisInspector implements Inspector {
    private static final int PAGE_SIZE = 1_000;

    /** Redis finds keys by a prefix only by looking at all of them, so only a small database is searched for empty areas. */
    private static final int MOST_KEYS_SEARCHED = 100_000;

    private final RedisSettings settings;
    private final ByteSink text = new ByteSink();
    private final TableCache<TableKeys> tables;
    private final @Nullable ClientFence fence;
    private @Nullable RedisConnection connection;

    private record Key(String label) implements Entry {
        @Override
        public long version() {
            return Change.NO_VERSION;
        }
    }

    /** {@code fence} is null for a caller that is no job. */
    RedisInspector(RedisSettings settings, @Nullable ClientFence fence, String instance) {
        this.tables = new TableCache<>(table -> keyed(table, instance));
        this.fence = fence;
        this.settings = settings;
        pipeline(List.of(new CommandArguments(Command.PING)));
    }

    private static TableKeys keyed(Table table, String instance) {
        TableKeys keys = new TableKeys(table, instance);
        if (!keys.layout().holdsRows()) {
            throw new FatalException(
                    RedisCodes.NOT_COMPARABLE,
                    table.qualifiedName() + " goes to a channel, a stream or a cache, which holds no rows to compare.",
                    "Leave the table out.");
        }
        return keys;
    }

    @Override
    public List<Comparison> compare(List<Change> reads) {
        List<String> keys = reads.stream().map(read -> keyOrNone(read.row())).toList();
        // The type that a key should have is asked for first, so that only the others take a second command.
        List<Command> firsts = reads.stream()
                .map(read -> tables.get(read.table()).type() == KeyLayout.Type.STRING ? Command.GET : Command.HGETALL)
                .toList();
        List<Object> replies = new ArrayList<>(read(IntStream.range(0, keys.size())
                .mapToObj(index -> new CommandArguments(firsts.get(index)).add(keys.get(index)))
                .toList()));
        List<Integer> strings = IntStream.range(0, keys.size())
                .filter(index -> replies.get(index) instanceof JedisDataException
                        && tables.get(reads.get(index).table()).type() == KeyLayout.Type.HASH_OR_STRING)
                .boxed()
                .toList();
        Iterator<Object> seconds = read(strings.stream()
                        .map(index -> new CommandArguments(Command.GET).add(keys.get(index)))
                        .toList())
                .iterator();
        strings.forEach(index -> replies.set(index, seconds.next()));
        return IntStream.range(0, keys.size())
                .mapToObj(index ->
                        judge(reads.get(index).row(), replies.get(index)).at(keys.get(index)))
                .toList();
    }

    private List<Object> read(List<CommandArguments> commands) {
        return commands.isEmpty() ? List.of() : call(open -> open.readAnyType(commands));
    }

    private Comparison judge(Row row, @Nullable Object reply) {
        if (reply instanceof List<?> fields && !fields.isEmpty()) {
            return Comparison.found(isAsWritten(row, fields) ? List.of() : differences(row, fields), Change.NO_VERSION)
                    .holding(() -> fieldsOf(fields));
        }
        return reply instanceof byte[] value ? Comparison.ofMessage(Message.of(value)) : Comparison.missing();
    }

    /** Compares without decoding. Redis gives the fields in any order. */
    private boolean isAsWritten(Row row, List<?> namesAndValues) {
        TableKeys keys = tables.get(row.table());
        for (int at = 0; at < namesAndValues.size(); at += 2) {
            int column = keys.columnOf((byte[]) namesAndValues.get(at));
            byte[] value = (byte[]) namesAndValues.get(at + 1);
            if (column < 0 || !row.hasValue(column)) {
                return false;
            }
            text.clear();
            row.writeText(column, text);
            if (!Arrays.equals(text.array(), 0, text.size(), value, 0, value.length)) {
                return false;
            }
        }
        int values = 0;
        for (int column = 0; column < row.table().columns().size(); column++) {
            values += row.hasValue(column) ? 1 : 0;
        }
        return 2 * values == namesAndValues.size();
    }

    private static Map<String, String> fieldsOf(List<?> namesAndValues) {
        Map<String, String> stored = new TreeMap<>();
        for (int at = 0; at < namesAndValues.size(); at += 2) {
            stored.put(RedisConnection.text(namesAndValues.get(at)), RedisConnection.text(namesAndValues.get(at + 1)));
        }
        return stored;
    }

    private static List<String> differences(Row row, List<?> namesAndValues) {
        Map<String, String> stored = fieldsOf(namesAndValues);
        List<String> differing = new ArrayList<>();
        for (int column = 0; column < row.table().columns().size(); column++) {
            String name = row.table().columnName(column);
            if (!Objects.equals(stored.remove(name), row.textOrNull(column))) {
                differing.add(name);
            }
        }
        differing.addAll(stored.keySet());
        return differing;
    }

    @Override
    public String area(Table table) {
        return tables.get(table).outline().stream()
                .map(RedisInspector::literally)
                .collect(Collectors.joining("*"));
    }

    private static String literally(String text) {
        return text.replaceAll("[\\\\*?\\[\\]]", "\\\\$0");
    }

    @Override
    public List<Boolean> areEmpty(List<Table> all) {
        List<String> prefixes =
                all.stream().map(table -> tables.get(table).prefix()).toList();
        Set<String> unused = new HashSet<>(prefixes);
        Set<Integer> lengths = prefixes.stream().map(String::length).collect(Collectors.toSet());
        String cursor = "0";
        for (int pages = 0; pages == 0 || !(cursor.equals("0") || unused.isEmpty()); pages++) {
            if (pages > MOST_KEYS_SEARCHED / PAGE_SIZE) {
                unused.clear();
                break;
            }
            cursor = scanPage(
                    cursor,
                    "*",
                    keys -> keys.forEach(key -> lengths.forEach(
                            length -> unused.remove(key.substring(0, Math.min(length, key.length()))))));
        }
        return prefixes.stream().map(unused::contains).toList();
    }

    @Override
    public List<String> stamps(List<Table> all) {
        ServerInfo server = call(ServerInfo::of);
        server.requireNoEviction();
        return Collections.nCopies(all.size(), server.run().isEmpty() ? "" : server.run() + " " + server.flushes());
    }

    @Override
    public List<Entry> stillStored(Table table, List<Entry> entries) {
        Iterator<Object> types = forEach(
                        Command.TYPE, entries.stream().map(Entry::label).toList())
                .iterator();
        return entries.stream()
                .filter(entry -> !RedisConnection.text(types.next()).equals("none"))
                .toList();
    }

    /** Returns the next cursor. */
    private String scanPage(String cursor, String pattern, Consumer<List<String>> keys) {
        CommandArguments scan =
                new CommandArguments(Command.SCAN).addObjects(cursor, "MATCH", pattern, "COUNT", PAGE_SIZE);
        List<?> reply = (List<?>) pipeline(List.of(scan)).get(0);
        List<String> found =
                ((List<?>) reply.get(1)).stream().map(RedisConnection::text).toList();
        if (!found.isEmpty()) {
            keys.accept(found);
        }
        return RedisConnection.text(reply.get(0));
    }

    @Override
    public boolean canScan(Table table) {
        return !tables.get(table).outline().stream().allMatch(text -> text.isEmpty() || text.equals(":"));
    }

    @Override
    public void scan(Table table, Consumer<List<Entry>> pages) {
        if (!canScan(table)) {
            throw new FatalException(
                    RedisCodes.NOT_COMPARABLE,
                    "The keys of " + table.qualifiedName() + " cannot be told from the other keys in Redis.",
                    "Give the rule's key template a prefix.");
        }
        String cursor = "0";
        do {
            cursor = scanPage(
                    cursor,
                    area(table),
                    found -> pages.accept(found.stream().<Entry>map(Key::new).toList()));
        } while (!cursor.equals("0"));
    }

    /** A key that the template matches, but that no row could have, belongs to somebody else and is left alone. */
    @Override
    public Row keyOf(Entry entry, Table table) {
        Row row = tables.get(table).rowOf(entry.label());
        if (row != null && IntStream.range(0, table.columns().size()).allMatch(column -> isWellFormed(row, column))) {
            return row;
        }
        BitSet absent = new BitSet();
        absent.set(0, table.columns().size());
        return Row.of(table, new String[table.columns().size()], absent);
    }

    private static boolean isWellFormed(Row row, int column) {
        ColumnType type = row.table().columns().get(column).type();
        String form = switch (type) {
            case DECIMAL, FLOAT, DOUBLE -> "-?\\d+(\\.\\d+)?(e[-+]?\\d+)?|NaN|-?Infinity";
            case DATE, DATETIME, TIMESTAMP -> "\\d{4,7}-\\d\\d-\\d\\d( [\\d:.]+)?( BC)?|-?infinity";
            default -> type.isIntegral() ? "-?\\d+" : type.isBinary() ? "[A-Za-z0-9+/]*={0,2}" : "(?s).*";
        };
        return !row.hasValue(column) || row.text(column).matches(form);
    }

    @Override
    public boolean isEntryOf(Entry entry, Row row) {
        return keyOrNone(row).equals(entry.label());
    }

    /** A row that names no key is missing, and the empty key is none that a template gives. */
    private String keyOrNone(Row row) {
        TableKeys keys = tables.get(row.table());
        return keys.namesNothing(row) ? "" : keys.keyOf(row);
    }

    @Override
    public int remove(List<Entry> entries, long version) {
        return forEach(Command.DEL, entries.stream().map(Entry::label).toList()).stream()
                .mapToInt(count -> ((Long) count).intValue())
                .sum();
    }

    private List<Object> forEach(Command command, List<String> keys) {
        return pipeline(
                keys.stream().map(key -> new CommandArguments(command).add(key)).toList());
    }

    private List<Object> pipeline(List<CommandArguments> commands) {
        return call(open -> open.pipeline(commands));
    }

    private <T> T call(Function<RedisConnection, T> requests) {
        try {
            if (connection == null || (fence != null && !fence.isCurrent())) {
                close();
                connection = RedisConnection.toMaster(settings);
                if (fence != null) {
                    fence.establish(connection);
                }
            }
            return requests.apply(connection);
        } catch (DuckulaException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
