package io.duckula.consumer;

import io.duckula.kafka.support.HeaderNames;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a topic's messages into the changes that the consumer's rules pick. One thread uses it. */
public record RecordDecoder(Serializer format, TableBinder tables) {

    ZoneId zone() {
        return tables.zone();
    }

    /**
     * The changes in one message.
     *
     * @param position where the message is, which becomes the position of its changes
     * @throws BadRowException if it cannot be read
     * @throws RetriableException to be called again after a pause
     */
    public List<Change> decode(Message message, String position) {
        List<Change> read = new ArrayList<>(1);
        format.read(message, read::add);
        List<Change> changes = new ArrayList<>(read.size());
        for (Change change : read) {
            tables.get(change.table()).ifPresent(table -> changes.add(bind(change, table, message, position)));
        }
        return changes;
    }

    private static Change bind(Change read, Table table, Message message, String position) {
        Origin origin = Origin.of(
                read.origin().commitTimeMillis(), position, read.origin().transactionId());
        long version = version(message.headers().get(HeaderNames.VERSION));
        SchemaChange schemaChange = read.schemaChange();
        if (schemaChange != null) {
            return Change.ofDdl(table, schemaChange, origin, version);
        }
        Row before = read.before();
        Row after = read.after();
        Set<String> headers = instantHeaders(message);
        Change change = Change.of(
                read.operation(),
                before == null ? null : new BoundRow(table, before, after == null ? headers : Set.of()),
                after == null ? null : new BoundRow(table, after, headers),
                origin,
                version);
        return read.needsLookup() ? change.needingLookup() : change;
    }

    /** Mostly none, so that a row on its way does not keep its record's headers alive. */
    private static Set<String> instantHeaders(Message message) {
        for (String name : message.headers().keySet()) {
            if (name.startsWith(HeaderNames.LATER_INSTANT)) {
                return message.headers().keySet();
            }
        }
        return Set.of();
    }

    private static long version(byte @Nullable [] header) {
        if (header == null) {
            return Change.NO_VERSION;
        }
        try {
            long version = Long.parseLong(new String(header, StandardCharsets.US_ASCII));
            if (version <= 0) {
                throw malformedVersion();
            }
            return version;
        } catch (NumberFormatException e) {
            throw malformedVersion();
        }
    }

    private static BadRowException malformedVersion() {
        return new BadRowException(
                ConsumerCodes.HEADER,
                "Its header " + HeaderNames.VERSION + " is not a positive number.",
                "Have the topic's writer leave that header out.");
    }
}
