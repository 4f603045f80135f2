package io.duckula.engine.transform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.rule.Rules;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.Spelling;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends the inserts of a table whose rule has the item {@code payload}, each as the value of that column, and nothing else of it. */
public final class Outbox {
    private static final Code NO_PAYLOAD = Code.of("outbox-payload");

    /** Holds the key of the event's row, by which a reader knows an event that is sent again after a crash. */
    private static final String ID_HEADER = "id";

    private Outbox() {}

    /** It comes before the filters, which would make an insert of an update that lets a row pass. */
    static Transformer onlyInserts() {
        return (change, output) -> {
            if (change.operation() == Operation.INSERT
                    || !Rules.isOutbox(change.table().rule())) {
                output.accept(change);
            }
        };
    }

    /** Throws {@link SpecTextException} if the table, as it is sent, lacks the column. */
    public static int payloadOf(Table table) {
        String name = requireNonNull(table.rule().item(Rules.PAYLOAD));
        if (table.indexOf(name) < 0) {
            throw new SpecTextException(
                    "rules",
                    name,
                    0,
                    "The payload '" + name + "' is no column of " + table.qualifiedName() + ".",
                    Spelling.suggest(name, table.columnNames()));
        }
        return table.indexOf(name);
    }

    /** {@code format} writes the other tables, and is null if the receiver takes their rows. */
    static Serializer before(@Nullable Serializer format) {
        return new Serializer() {
            @Override
            public void write(Change change, Consumer<Message> output) {
                if (Rules.isOutbox(change.table().rule())) {
                    output.accept(message(change.row()));
                } else if (format != null) {
                    format.write(change, output);
                }
            }

            @Override
            public List<Message> preamble() {
                return format == null ? List.of() : format.preamble();
            }

            @Override
            public List<Message> preamble(String sqlDialect) {
                return format == null ? List.of() : format.preamble(sqlDialect);
            }

            @Override
            public void read(Message message, Consumer<Change> output) {
                throw new FatalException(
                        Code.UNSUPPORTED,
                        "The events of an outbox are no changes.",
                        "Read them with a client of your own.");
            }
        };
    }

    private static Message message(Row row) {
        int payload = payloadOf(row.table());
        if (!row.hasValue(payload)) {
            throw new BadRowException(
                    NO_PAYLOAD,
                    "The event has no value in " + row.table().columnName(payload) + ", its payload.",
                    "Make that column NOT NULL, leave such rows out with a where, or set onBadRow: deadLetter to park them.");
        }
        String id = row.table().key().stream().map(row::textOrNull).collect(Collectors.joining(","));
        return Message.of(null, row.bytes(payload), id.isEmpty() ? Map.of() : Map.of(ID_HEADER, id.getBytes(UTF_8)));
    }
}
