package io.duckula.bench.adapter;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Prints messages as {@code duckula tail} does: text a line each, and any other after its length as a varint. */
final class StandardOutput implements Destination {
    private final OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
    private final boolean text;
    private boolean begun;

    StandardOutput(boolean text) {
        this.text = text;
    }

    @Override
    public void write(byte @Nullable [] key, byte[] value) throws IOException {
        if (text) {
            out.write(value);
            out.write('\n');
        } else {
            int rest = value.length;
            for (; rest >= 0x80; rest >>>= 7) {
                out.write(rest | 0x80);
            }
            out.write(rest);
            out.write(value);
        }
        if (!begun) {
            // The first row starts the clock.
            begun = true;
            flush();
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }
}
