package io.duckula.bench.scale;

import io.duckula.bench.harness.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The heap that one process needs. Only full collections count, since the others leave old garbage behind. */
record LiveHeap(Path log) {
    /** What "about the same memory" allows. */
    static final double MOST_GROWTH = 1.25;

    private static final Pattern LEFT = Pattern.compile("Pause Full.*->(\\d+)M");

    static LiveHeap in(Lab lab) throws IOException {
        return new LiveHeap(lab.folder("gc").resolve("log"));
    }

    String javaOptions() {
        return "-Xmx256m -Xlog:gc:file=" + log;
    }

    /** The most that any full collection has left in use. */
    int megabytes() throws IOException {
        return LEFT.matcher(Files.readString(log))
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .max()
                .orElseThrow(() -> new IOException("The process ended before its heap was measured. Raise --scale."));
    }
}
