package io.duckula.scheduler.launch.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.Backoff;
import io.duckula.common.MachineCodes;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** The file to which a detached process's output is appended, and its one predecessor. */
public record LogFile(Path path) {
    /** Tells a process where its output goes, so that it can bound the file with no console around. */
    static final String VARIABLE = "DUCKULA_OUTPUT_FILE";

    private static final long LARGEST_BYTES = 10 << 20;
    private static final int LONGEST_TAIL_BYTES = 2 << 20;
    private static final int TRIM_PERIOD_SECONDS = 2;

    /** If this process is a detached one, keeps its log small from now on. */
    public static void boundOwn() {
        String own = System.getenv(VARIABLE);
        if (own != null) {
            LogFile log = new LogFile(Path.of(own));
            Thread trimmer = new Thread(log::trimForEver, "log trimmer");
            trimmer.setDaemon(true);
            trimmer.start();
        }
    }

    private void trimForEver() {
        Backoff pauses = new Backoff(Duration.ofSeconds(TRIM_PERIOD_SECONDS), Duration.ofSeconds(TRIM_PERIOD_SECONDS));
        do {
            // Holds back this process's lines between the copy and the cut.
            synchronized (System.err) {
                trim();
            }
        } while (pauses.pause());
    }

    /** Moves the content of a full log to its predecessor. The file itself stays, since its writer keeps it open. */
    void trim() {
        if (path.toFile().length() > LARGEST_BYTES) {
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                try {
                    Files.copy(path, predecessor(), StandardCopyOption.REPLACE_EXISTING);
                } finally {
                    file.truncate(0);
                }
            } catch (IOException e) {
                System.err.println("Cannot keep the earlier lines of " + path + " (" + e + ").");
            }
        }
    }

    /** The last lines; empty if there is no log. */
    public String tail(int lines) {
        List<String> all = (end(predecessor()) + end(path)).lines().toList();
        return all.stream()
                .skip(Math.max(0, all.size() - lines))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    private static String end(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            long skipped = Math.max(0, channel.size() - LONGEST_TAIL_BYTES);
            String text = new String(
                    Channels.newInputStream(channel.position(skipped)).readNBytes(LONGEST_TAIL_BYTES), UTF_8);
            return skipped == 0 ? text : text.substring(text.indexOf('\n') + 1);
        } catch (NoSuchFileException absent) {
            return "";
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot read " + file + " (" + e + ").",
                    "Run this as the owner of DUCKULA_DATA.",
                    e);
        }
    }

    private Path predecessor() {
        return path.resolveSibling(path.getFileName() + ".1");
    }
}
