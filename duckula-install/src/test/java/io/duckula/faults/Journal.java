package io.duckula.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** What happened under one seed, on the console and in a file, with times that match those of the jobs' logs. */
final class Journal {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSS");

    private final long seed;
    private final Path file;
    private final StringBuilder text = new StringBuilder();

    Journal(long seed, Path folder) {
        this.seed = seed;
        this.file = folder.resolve("faults.log");
    }

    synchronized void note(String event) {
        String line = TIME.format(LocalTime.now()) + " seed " + seed + ": " + event + "\n";
        text.append(line);
        System.out.print(line);
        try {
            Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized String toString() {
        return text.toString();
    }
}
