package io.duckula.task.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.spool.RecordSpool;
import io.duckula.common.spool.Scratch;
import java.nio.ByteBuffer;
import java.text.Normalizer;

/** The savepoints of one transaction, newest last. The server logs no release, so there can be any number of them. */
final class Savepoints implements AutoCloseable {
    private static final int LEVEL_BYTES = 2 * Long.BYTES;

    private final RecordSpool stack;

    Savepoints(Scratch scratch) {
        this.stack = new RecordSpool(scratch);
    }

    void set(String name, RowSpool.Level level) {
        byte[] key = key(name);
        stack.add(ByteBuffer.allocate(LEVEL_BYTES + key.length)
                .putLong(level.entries())
                .putLong(level.diskBytes())
                .put(key)
                .array());
    }

    /**
     * Gives the level of the newest savepoint of this name, and like the server forgets all later ones. So the search passes
     * over no savepoint twice. One that is not held was set before the first captured row.
     */
    RowSpool.Level rollBackTo(String name) {
        ByteBuffer key = ByteBuffer.wrap(key(name));
        for (RecordSpool.Entry entry = stack.endingAt(stack.end());
                entry != null;
                entry = stack.endingAt(entry.start())) {
            ByteBuffer saved = ByteBuffer.wrap(entry.bytes());
            RowSpool.Level level = new RowSpool.Level(saved.getLong(), saved.getLong());
            if (saved.equals(key)) {
                stack.cutBackTo(entry.end());
                return level;
            }
        }
        stack.cutBackTo(0);
        return RowSpool.Level.EMPTY;
    }

    /** The server compares savepoint names without letter case and accents. */
    private static byte[] key(String name) {
        StringBuilder key = new StringBuilder();
        Normalizer.normalize(name, Normalizer.Form.NFD)
                .codePoints()
                .filter(point -> Character.getType(point) != Character.NON_SPACING_MARK)
                .forEach(point -> key.appendCodePoint(Character.toUpperCase(point)));
        return key.toString().getBytes(UTF_8);
    }

    int memoryBytes() {
        return stack.memoryBytes();
    }

    @Override
    public void close() {
        stack.close();
    }
}
