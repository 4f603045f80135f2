package io.duckula.common.pipeline;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.serializer.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive changes that are ready for the receiver, with their messages and the marks between them. The pipeline's
 * thread fills it; once it is sent, it is only read.
 */
final class Parcel<M> {
    private final List<Change> changes = new ArrayList<>();
    private final List<Change> causes = new ArrayList<>();
    private final List<List<Message>> messages = new ArrayList<>();

    /** Element {@code n} is the mark, if any, that follows the first {@code n} changes. */
    private final List<@Nullable M> marks = new ArrayList<>();

    private long sourceBytes;
    private long addedBytes;

    Parcel() {
        marks.add(null);
    }

    /** Adds a change, with the source's change that it was made from and what it costs beyond that one's bytes. */
    void add(Change change, Change cause, List<Message> serialized, long bytes) {
        changes.add(change);
        causes.add(cause);
        messages.add(serialized);
        marks.add(null);
        addedBytes += bytes;
    }

    void mark(M mark) {
        marks.set(changes.size(), mark);
    }

    /** Takes over a slot entry's share of the {@link Backlog}, whether or not the entry gave a change. */
    void carry(long bytes) {
        sourceBytes += bytes;
    }

    /** Whether no slot entry has gone into it. One that holds only marks or dropped changes is not blank. */
    boolean isBlank() {
        return sourceBytes == 0;
    }

    boolean isFull(Limits limits) {
        return changes.size() >= Limits.BATCH_CHANGES || bytes() >= limits.batchBytes();
    }

    int size() {
        return changes.size();
    }

    Change change(int index) {
        return changes.get(index);
    }

    Change cause(int index) {
        return causes.get(index);
    }

    List<Message> messages(int index) {
        return messages.get(index);
    }

    /** The last mark that needs no more than the first {@code count} changes, or null. */
    @Nullable
    M markWithin(int count) {
        for (int index = count; index >= 0; index--) {
            M mark = marks.get(index);
            if (mark != null) {
                return mark;
            }
        }
        return null;
    }

    long addedBytes() {
        return addedBytes;
    }

    long bytes() {
        return sourceBytes + addedBytes;
    }
}
