package io.duckula.bench.peer;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import java.io.IOException;

/** The connector with no decoding and no output: the most that a reader built on it can reach. */
public final class WireLimit {
    private boolean started;

    private WireLimit() {}

    public static void main(String[] arguments) throws IOException {
        EventDeserializer deserializer = new EventDeserializer();
        for (EventType type : EventType.values()) {
            // These two tell the connector where it is and whether events end in a checksum.
            if (type != EventType.ROTATE && type != EventType.FORMAT_DESCRIPTION) {
                deserializer.setEventDataDeserializer(type, new NullEventDataDeserializer());
            }
        }
        WireLimit limit = new WireLimit();
        new BacklogClient(arguments, deserializer).drain((event, file) -> limit.handle(event));
        System.out.println("last row");
        BacklogClient.awaitDismissal();
    }

    private void handle(Event event) {
        if (!started && EventType.isRowMutation(event.getHeader().getEventType())) {
            started = true;
            System.out.println("first row");
        }
    }
}
