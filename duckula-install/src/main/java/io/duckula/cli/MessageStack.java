package io.duckula.cli;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.serializer.Message;
import io.duckula.task.binlog.Scratch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;

/** Keeps any number of messages on disk, to give them back newest first. */
final class MessageStack implements AutoCloseable {
    private final Scratch scratch;
    private final FileChannel file;

    MessageStack(Scratch scratch) {
        this.scratch = scratch;
        this.file = scratch.open();
    }

    /** Pushes what it is sent. Closing it leaves the stack open. */
    Receiver receiver() {
        return new Receiver() {
            @Override
            public void send(Batch batch) {
                for (int i = 0; i < batch.size(); i++) {
                    batch.messages(i).forEach(MessageStack.this::push);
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

    /** Each value is followed by its length, so that the file can be read from its end. */
    private void push(Message message) {
        byte[] value = requireNonNull(message.value());
        scratch.write(
                file,
                ByteBuffer.allocate(value.length + Integer.BYTES)
                        .put(value)
                        .putInt(value.length)
                        .flip());
    }

    void popAll(Consumer<Message> out) {
        try {
            long end = file.size();
            while (end > 0) {
                int length = read(end - Integer.BYTES, Integer.BYTES).getInt(0);
                end -= Integer.BYTES + (long) length;
                out.accept(Message.of(read(end, length).array()));
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    private ByteBuffer read(long start, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, start + bytes.position()) < 0) {
                throw new EOFException();
            }
        }
        return bytes;
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }
}
