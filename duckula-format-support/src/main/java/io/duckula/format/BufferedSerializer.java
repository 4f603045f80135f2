package io.duckula.format;

import io.duckula.client.EventReader;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.serializer.Message;
import io.duckula.plugin.serializer.Serializer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A serializer that encodes each change into one reused buffer, and reads through the client library. */
public abstract class BufferedSerializer implements Serializer {
    private final ByteSink buffer = new ByteSink();
    private final String format;
    private final Supplier<EventReader> readers;
    private @Nullable ChangeReader reader;

    protected BufferedSerializer(String format, Supplier<EventReader> readers) {
        this.format = format;
        this.readers = readers;
    }

    /** Appends the value of the change's message. */
    protected abstract void encode(Change change, ByteSink sink);

    /** Passes on the messages for an encoded change; by default one, without a key. */
    protected void emit(Change change, byte[] value, Consumer<Message> output) {
        output.accept(Message.of(value));
    }

    /** The failure of a format that was given DDL although it carries none. */
    protected final BadRowException noFormForDdl() {
        return new BadRowException(
                FormatCodes.NO_DDL, "The format " + format + " has no form for DDL.", "Use the serializer json.");
    }

    @Override
    public final void write(Change change, Consumer<Message> output) {
        byte[] value;
        try {
            encode(change, buffer);
            value = buffer.size() <= LargeMessages.BYTES ? buffer.toByteArray() : LargeMessages.take(buffer);
        } catch (OutOfMemoryError noRoom) {
            // How much a row grows shows only as it is written. The buffer could not be enlarged, and nothing else is
            // harmed.
            throw LargeMessages.tooLarge(change, format, noRoom);
        } finally {
            // Before the message goes on, so that a huge row is not held twice while the output blocks.
            buffer.clear();
        }
        emit(change, value, output);
    }

    @Override
    public void read(Message message, Consumer<Change> output) {
        if (reader == null) {
            // Made on first use, so that a job that only writes never loads the format's library.
            reader = new ChangeReader(format, readers.get());
        }
        reader.read(message, output);
    }
}
