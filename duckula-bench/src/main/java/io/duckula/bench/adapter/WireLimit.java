package io.duckula.bench.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.util.logging.LogManager;

/**
 * The binlog connector with no decoding and no checksums. It prints one line at the first row and one at the end of the
 * backlog, and fails unless every event began where the one before it had ended.
 */
public final class WireLimit {
    private final Assignment assignment;
    private final Outlet outlet;
    private long offset;
    private boolean begun;

    private WireLimit(Assignment assignment) {
        this.assignment = assignment;
        this.outlet = new Outlet(assignment, true);
        this.offset = assignment.fromOffset();
    }

    public static void main(String[] arguments) throws IOException {
        LogManager.getLogManager().reset();
        new WireLimit(Assignment.fromEnvironment()).drain();
        Outlet.awaitDismissal();
    }

    private void drain() throws IOException {
        BinaryLogClient client = new BinaryLogClient(Ports.HOST, assignment.port(), "root", "");
        client.setBinlogFilename(assignment.fromFile());
        client.setBinlogPosition(offset);
        client.setEventDeserializer(withoutDecoding());
        client.setKeepAlive(false);
        // The server ends the stream at the end of its binlog, which is where a backlog ends.
        client.setBlocking(false);
        client.registerEventListener(this::pass);
        client.connect();
        String reached = client.getBinlogFilename() + ":" + offset;
        if (!reached.equals(assignment.until())) {
            throw new IOException("The stream was whole up to " + reached + ", not " + assignment.until() + ".");
        }
        outlet.deliver(null, "last row".getBytes(UTF_8), Math.toIntExact(assignment.rows()));
    }

    private void pass(Event event) {
        EventHeaderV4 header = event.getHeader();
        if (header.getNextPosition() != 0 && header.getPosition() == offset) {
            // A rotation is followed by a file that begins with a magic number of four bytes.
            offset = header.getEventType() == EventType.ROTATE ? 4 : header.getNextPosition();
        }
        if (!begun && EventType.isRowMutation(header.getEventType())) {
            begun = true;
            outlet.deliver(null, "first row".getBytes(UTF_8), 0);
        }
    }

    private static EventDeserializer withoutDecoding() {
        EventDeserializer deserializer = new EventDeserializer();
        for (EventType type : EventType.values()) {
            // These two tell the connector where it is and whether events end in a checksum.
            if (type != EventType.ROTATE && type != EventType.FORMAT_DESCRIPTION) {
                deserializer.setEventDataDeserializer(type, new NullEventDataDeserializer());
            }
        }
        return deserializer;
    }
}
