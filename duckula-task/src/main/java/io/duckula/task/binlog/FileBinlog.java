package io.duckula.task.binlog;

import io.duckula.common.spool.Scratch;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.position.FilePosition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Binlog files on disk, plain or gzipped. They are known by their names, less a final {@code .gz}. */
public final class FileBinlog extends Binlog {
    private final Map<String, Path> files = new LinkedHashMap<>();
    private final Map<String, Integer> ranks = new HashMap<>();
    private final Set<Path> verified = ConcurrentHashMap.newKeySet();

    /**
     * The files of one log are read in the order of their numbers, and any others in the order given.
     *
     * @throws InvalidInputException if a file is missing, given twice, or leaves a gap
     */
    public FileBinlog(List<Path> paths, Scratch scratch) {
        super(scratch);
        // A pattern such as binlog.* also catches the server's list of its files.
        List<Path> ordered = new ArrayList<>(
                paths.stream().filter(path -> !nameOf(path).endsWith(".index")).toList());
        if (ordered.isEmpty()) {
            throw new InvalidInputException(
                    "No binlog file was given.", "Name the files themselves, such as binlog.000042.");
        }
        boolean oneLog = ordered.stream().allMatch(path -> numberOf(path) >= 0)
                && ordered.stream().map(FileBinlog::stemOf).distinct().count() == 1;
        if (oneLog) {
            ordered.sort(Comparator.comparingLong(FileBinlog::numberOf));
        }
        for (int i = 0; i < ordered.size(); i++) {
            add(ordered.get(i));
            ranks.put(nameOf(ordered.get(i)), i);
            if (oneLog && i > 0 && numberOf(ordered.get(i)) != numberOf(ordered.get(i - 1)) + 1) {
                throw new InvalidInputException(
                        "The files between " + nameOf(ordered.get(i - 1)) + " and " + nameOf(ordered.get(i))
                                + " are missing, and with them their rows and DDL.",
                        "Add them, or read each unbroken run of files by itself.");
            }
        }
    }

    private void add(Path path) {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new InvalidInputException(
                    "The binlog file " + path + " does not exist or cannot be read.",
                    "Check its path and permissions.");
        }
        if (files.put(nameOf(path), path) != null) {
            throw new InvalidInputException("The binlog " + nameOf(path) + " is given twice.", "Name each file once.");
        }
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName()).replaceFirst("(?i)\\.gz$", "");
    }

    private static long numberOf(Path path) {
        return FilePosition.numberOf(nameOf(path));
    }

    private static String stemOf(Path path) {
        return nameOf(path).substring(0, nameOf(path).lastIndexOf('.'));
    }

    @Override
    public boolean isLive() {
        return false;
    }

    /** A gzipped file's length is not known before it is read, so no file is given an end. */
    @Override
    public List<FilePosition> fileEnds() {
        return files.keySet().stream()
                .map(name -> new FilePosition(name, Long.MAX_VALUE))
                .toList();
    }

    @Override
    public int compare(FilePosition one, FilePosition other) {
        if (one.file().equals(other.file())) {
            return one.compareTo(other);
        }
        return Integer.compare(ranks.getOrDefault(one.file(), -1), ranks.getOrDefault(other.file(), -1));
    }

    @Override
    EventStream open(FilePosition from) {
        return new FileEventStream(
                files.entrySet().stream()
                        .dropWhile(file -> !file.getKey().equals(from.file()))
                        .iterator(),
                from,
                verified,
                scratch);
    }

    @Override
    public String toString() {
        return "the given files";
    }
}
