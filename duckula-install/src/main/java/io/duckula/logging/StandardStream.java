package io.duckula.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Standard output or error, which can be given a last text that no other thread's output follows. As a subclass it is
 * also, on every JDK, held back by whoever synchronises on it.
 */
public final class StandardStream extends PrintStream {
    public StandardStream(FileDescriptor descriptor) {
        super(new FileOutputStream(descriptor), true, UTF_8);
    }

    /** Writes the text, and drops all that is written afterwards. */
    public synchronized void endWith(String text) {
        print(text);
        flush();
        out = OutputStream.nullOutputStream();
    }
}
