package io.duckula.cli;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spool.RecordSpool;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Message;
import java.util.function.Consumer;

/** Keeps any number of messages on disk, to give them back newest first. */
final class MessageStack implements AutoCloseable {
    private final RecordSpool values;

    MessageStack(Scratch scratch) {
        this.values = new RecordSpool(scratch);
    }

    /** Pushes what it is sent. Closing it leaves the stack open. */
    Receiver receiver() {
        return new Receiver() {
            @Override
            public void send(Batch batch) {
                for (int i = 0; i < batch.size(); i++) {
                    batch.messages(i).forEach(message -> values.add(requireNonNull(message.value())));
                }
                batch.allDurable();
            }

            @Override
            public boolean wantsDdl(Change ddl) {
                return true;
            }

            @Override
            public void close() {}
        };
    }

    void popAll(Consumer<Message> out) {
        values.newestFirst().forEach(entry -> out.accept(Message.of(entry.bytes())));
    }

    @Override
    public void close() {
        values.close();
    }
}
