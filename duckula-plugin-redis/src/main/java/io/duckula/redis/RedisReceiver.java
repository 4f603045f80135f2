package io.duckula.redis;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.change.Template;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/**
 * Writes each stretch of a batch as one pipelined MULTI, so no reader sees half a row, and a server that refuses one
 * command, as when its memory is full, runs none.
 */
final class RedisReceiver implements Receiver {
    /** Redis serves nobody else while it runs a transaction. */
    private static final int CHANGES_PER_TRANSACTION = 500;

    private static final int FEWEST_NEW_ROWS = 64;

    private final Master master;
    private final int streamLength;
    private final TableCache<TableKeys> tables;

    private final ByteSink text = new ByteSink();
    private boolean mayAsk = true;
    private Runnable running = () -> {};

    RedisReceiver(Master master, int streamLength, String instance) {
        this.tables = new TableCache<>(table -> new TableKeys(table, instance));

        this.master = master;
        this.streamLength = streamLength;
    }

    @Override
    public boolean wantsDdl(Change ddl) {
        Rule rule = ddl.table().rule();
        return Boolean.parseBoolean(rule.item("ddl"))
                && !KeyLayout.of(rule).type().isKeyed()
                && Template.columnsIn(KeyLayout.of(rule).name()).isEmpty();
    }

    @Override
    public boolean moves(Change update) {
        TableKeys keys = tables.get(update.table());
        return keys.type() != KeyLayout.Type.INVALIDATE && keys.moves(requireNonNull(update.before()), update.row());
    }

    @Override
    public void send(Batch batch) {
        if (tryToAdd(batch)) {
            return;
        }
        for (int start = 0; start < batch.size(); start += CHANGES_PER_TRANSACTION) {
            send(batch, start, Math.min(start + CHANGES_PER_TRANSACTION, batch.size()));
        }
        settle();
    }

    /** Waits for the transaction that Redis is running, and reports its changes. */
    private void settle() {
        Runnable last = running;
        running = () -> {};
        last.run();
    }

    /** The commands are made while Redis runs those before them, and are sent only once these have succeeded. */
    private void send(Batch batch, int start, int end) {
        List<CommandArguments> commands = new ArrayList<>();
        commands.add(new CommandArguments(Command.MULTI));
        RuntimeException stop = null;
        int next = start;
        while (next < end && stop == null) {
            try {
                addCommands(batch.change(next), batch.messages(next), commands);
                next++;
            } catch (RuntimeException e) {
                // Nothing after it is sent. A host that parks bad rows sends the rest again.

                stop = e;
            }
        }
        commands.add(new CommandArguments(Command.EXEC));
        begin(commands, batch, start, next);
        if (stop != null) {
            settle();
            throw stop;
        }
    }

    private void addCommands(Change change, List<Message> messages, List<CommandArguments> commands) {
        TableKeys keys = tables.get(change.table());
        KeyLayout.Type type = keys.type();
        if (type == KeyLayout.Type.INVALIDATE) {
            Stream.of(change.before(), change.after())
                    .filter(row -> row != null && !keys.namesNothing(row))
                    .map(keys::keyOf)
                    .distinct()
                    .toList()
                    .forEach(key -> commands.add(new CommandArguments(Command.DEL).add(key)));
            return;
        }
        if (change.operation() == Operation.DELETE && keys.namesNothing(change.row())) {
            return;
        }
        if (messages.isEmpty() && type != KeyLayout.Type.HASH && type != KeyLayout.Type.HASH_OR_STRING) {
            throw new FatalException(
                    RedisCodes.NO_SERIALIZER,
                    "The rule for " + change.table().qualifiedName() + " asks for a Redis "
                            + type.name().toLowerCase(Locale.ROOT) + ", but the job makes no messages.",
                    "Give the job a serializer, such as json.");
        }
        String key = keys.isFixed() ? keys.prefix() : keys.keyOf(change.row());
        if (type.isKeyed()) {
            addToKey(keys, key, change, messages, commands);
        } else {
            messages.forEach(message -> addToLog(type, key, message, change.version(), commands));
        }
    }

    private void addToKey(
            TableKeys keys, String key, Change change, List<Message> messages, List<CommandArguments> commands) {
        long ttl = keys.layout().ttlSeconds();
        Row after = change.after();
        boolean hash = keys.type() == KeyLayout.Type.HASH || messages.isEmpty();
        byte[] body = hash ? null : messages.get(messages.size() - 1).value();
        if (after != null && body != null) {
            CommandArguments set = new CommandArguments(Command.SET).add(key).add(body);
            commands.add(ttl > 0 ? set.add("EX").add(ttl) : set);
            return;
        }
        CommandArguments fill = after != null && hash ? fill(key, keys, after) : null;
        commands.add(new CommandArguments(Command.DEL).add(key));
        if (fill != null) {
            commands.add(fill);
            if (ttl > 0) {
                commands.add(new CommandArguments(Command.EXPIRE).add(key).add(ttl));
            }
        }
    }

    private CommandArguments fill(String key, TableKeys keys, Row row) {
        CommandArguments command = new CommandArguments(Command.HSET).add(key);
        for (int column = 0; column < row.table().columns().size(); column++) {
            if (row.hasValue(column)) {
                text.clear();
                row.writeText(column, text);
                command.add(keys.field(column)).add(text.toByteArray());
            }
        }
        return command;
    }

    /** Tombstones are left out, since they only serve Kafka's compaction. */
    private void addToLog(
            KeyLayout.Type type, String name, Message message, long version, List<CommandArguments> commands) {
        byte[] body = message.value();
        if (body == null) {
            return;
        }
        if (type == KeyLayout.Type.CHANNEL) {
            commands.add(new CommandArguments(Command.PUBLISH).add(name).add(body));
            return;
        }
        CommandArguments command = new CommandArguments(Command.XADD).add(name);
        if (streamLength > 0) {
            command.add("MAXLEN").add("~").add(streamLength);
        }
        command.add("*").add("value").add(body);
        byte[] key = message.key();
        if (key != null) {
            command.add("key").add(key);
        }
        if (version != Change.NO_VERSION) {
            command.add("duckula.version").add(version);
        }
        message.headers().forEach((header, value) -> command.add(header).add(value));
        commands.add(command);
    }

    @Override
    public void close() {
        master.close();
    }

    /** Writes the rows of a load without a transaction, if none has a key yet. Each is then one command, and costs Redis half as much. */
    private boolean tryToAdd(Batch batch) {
        List<String> names = namesOfReadHashes(batch);
        if (names.size() < FEWEST_NEW_ROWS || Set.copyOf(names).size() < names.size() || !areNew(names)) {
            return false;
        }
        for (int start = 0; start < names.size(); start += CHANGES_PER_TRANSACTION) {
            int end = Math.min(start + CHANGES_PER_TRANSACTION, names.size());
            List<CommandArguments> commands = new ArrayList<>();
            try {
                for (int index = start; index < end; index++) {
                    Row row = batch.change(index).row();
                    commands.add(fill(names.get(index), tables.get(row.table()), row));
                }
            } catch (RuntimeException foundAgainInItsTurn) {
                settle();
                return false;
            }
            begin(commands, batch, start, end);
        }
        settle();
        return true;
    }

    /** Empty unless each change is a row that was read, and is kept as a hash without a lifetime. */
    private List<String> namesOfReadHashes(Batch batch) {
        List<String> names = new ArrayList<>();
        try {
            for (int index = 0; index < batch.size(); index++) {
                Change change = batch.change(index);
                TableKeys keys = tables.get(change.table());
                if (change.operation() != Operation.READ
                        || keys.layout().ttlSeconds() > 0
                        || !(keys.type() == KeyLayout.Type.HASH
                                || (keys.type() == KeyLayout.Type.HASH_OR_STRING
                                        && batch.messages(index).isEmpty()))) {
                    return List.of();
                }
                names.add(keys.keyOf(change.row()));
            }
            return names;
        } catch (BadRowException | FatalException foundAgainInItsTurn) {
            return List.of();
        }
    }

    /** Sends the commands for some changes, once those before them have succeeded. */
    private void begin(List<CommandArguments> commands, Batch batch, int start, int end) {
        settle();
        Runnable replies = master.send(commands);
        running = () -> {
            replies.run();
            IntStream.range(start, end).forEach(batch::durable);
        };
    }

    private boolean areNew(List<String> names) {
        try {
            return mayAsk
                    && master.call(new CommandArguments(Command.EXISTS).addObjects(names))
                            .equals(0L);
        } catch (FatalException notGranted) {
            mayAsk = false;
            return false;
        }
    }
}
