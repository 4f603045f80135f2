package io.duckula.scheduler.launch.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The file to which a detached process's output is appended, and its one backup. The process itself rolls it over. */
public record LogFile(Path path) {
    /** Names the file for the process. job.sh and processes.sh set it too, and a job of 4.0.0 also obeys it. */
    public static final String VARIABLE = "DUCKULA_OUTPUT_FILE";

    private static final int LONGEST_TAIL_BYTES = 2 << 20;

    /** The last lines; empty if there is no log. */
    public String tail(int lines) {
        return lastLines(end(backup()) + end(path), lines);
    }

    /** The last lines of a text. */
    public static String lastLines(String text, int lines) {
        List<String> all = text.lines().toList();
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
            throw DetachedProcess.unreadable(file, e);
        }
    }

    public Path backup() {
        return path.resolveSibling(path.getFileName() + ".1");
    }
}
