package io.duckula.bench.peer;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;

/** Drives mysql-binlog-connector-java over one backlog, on the calling thread. */
final class BacklogClient extends BinaryLogClient.AbstractLifecycleListener {
    /** Takes each event, with the name of the file that it is in. */
    interface Handler {
        void handle(Event event, String file) throws IOException;
    }

    private final BinaryLogClient client;
    private final String lastFile;
    private final long lastOffset;
    private boolean reachedEnd;
    private @Nullable Exception failure;

    /** Takes a peer's arguments: the port, then start and end as {@code FILE:OFFSET}. */
    BacklogClient(String[] arguments, EventDeserializer deserializer) {
        LogManager.getLogManager().reset();
        String[] from = arguments[1].split(":", 2);
        String[] until = arguments[2].split(":", 2);
        lastFile = until[0];
        lastOffset = Long.parseLong(until[1]);
        client = new BinaryLogClient(Ports.HOST, Integer.parseInt(arguments[0]), "root", "");
        client.setBinlogFilename(from[0]);
        client.setBinlogPosition(Long.parseLong(from[1]));
        client.setEventDeserializer(deserializer);
        client.setKeepAlive(false);
        // The server ends the stream at the end of its binlog, which is where a backlog ends.
        client.setBlocking(false);
    }

    /** Hands over every event. The connector only logs failures and carries on, so the first is kept and thrown here. */
    void drain(Handler handler) throws IOException {
        client.registerLifecycleListener(this);
        client.registerEventListener(event -> {
            try {
                String file = client.getBinlogFilename();
                handler.handle(event, file);
                reachedEnd |= event.<EventHeaderV4>getHeader().getNextPosition() == lastOffset && file.equals(lastFile);
            } catch (IOException | RuntimeException e) {
                remember(e);
            }
        });
        client.connect();
        if (failure != null || !reachedEnd) {
            throw new IOException("The backlog was not read whole.", failure);
        }
    }

    /** Keeps the process alive until the benchmark has read its CPU time and closes standard input. */
    static void awaitDismissal() throws IOException {
        System.in.readAllBytes();
    }

    @Override
    public void onCommunicationFailure(BinaryLogClient source, Exception cause) {
        remember(cause);
    }

    @Override
    public void onEventDeserializationFailure(BinaryLogClient source, Exception cause) {
        remember(cause);
    }

    private void remember(Exception cause) {
        if (failure == null) {
            failure = cause;
        }
    }
}
