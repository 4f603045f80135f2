package io.duckula.task.history;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spool.RecordSpool;
import io.duckula.common.spool.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The schema versions that no checkpoint holds yet, numbered from 1. The reader may be any number of statements ahead of the
 * checkpoint, so they wait in a spool. The reader adds, and one other thread takes.
 */
public final class UnsavedVersions implements AutoCloseable {
    private final RecordSpool spool;
    private long saved;
    private long firstUnsaved;
    private long readUpTo;

    public UnsavedVersions(Scratch scratch) {
        this.spool = new RecordSpool(scratch);
    }

    public void add(SchemaVersion version) {
        byte[] packed = SchemaSegments.pack(List.of(version));
        synchronized (this) {
            spool.add(packed);
        }
    }

    /** Gives {@code store} the unsaved versions up to a number. It must take them all, and unless it throws they are forgotten. */
    public void saveUpTo(long number, Consumer<Stream<SchemaVersion>> store) {
        readUpTo = firstUnsaved;
        store.accept(Stream.generate(this::next).limit(number - saved));
        saved = number;
        firstUnsaved = readUpTo;
        synchronized (this) {
            if (firstUnsaved == spool.end()) {
                spool.cutBackTo(0);
                firstUnsaved = 0;
            }
        }
    }

    private SchemaVersion next() {
        RecordSpool.Entry entry;
        synchronized (this) {
            entry = requireNonNull(spool.startingAt(readUpTo));
        }
        readUpTo = entry.end();
        List<SchemaVersion> one = new ArrayList<>();
        SchemaSegments.unpack(entry.bytes(), one::add);
        return one.get(0);
    }

    @Override
    public synchronized void close() {
        spool.close();
    }
}
