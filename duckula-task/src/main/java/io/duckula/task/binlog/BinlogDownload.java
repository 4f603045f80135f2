package io.duckula.task.binlog;

import io.duckula.common.MachineCodes;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.FatalException;
import io.duckula.task.position.FilePosition;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;

/** Copies a binlog file from a server through the replication protocol, so no access to its disk is needed. */
public final class BinlogDownload {
    private BinlogDownload() {}

    /**
     * Copies the named files, or all if none is named, and tells {@code done} the path of each. The file that the server
     * is writing is copied as far as it goes. A copy appears only once it is complete, and replaces an earlier one.
     */
    public static void copy(ServerBinlog server, List<String> names, Path folder, Consumer<Path> done) {
        List<FilePosition> ends = server.fileEnds();
        for (String name : names) {
            if (ends.stream().noneMatch(end -> end.file().equals(name))) {
                throw new Locator(server).noSuchFile(name);
            }
        }
        for (FilePosition end : ends) {
            if (names.isEmpty() || names.contains(end.file())) {
                Path target = folder.resolve(Path.of(end.file()).getFileName());
                copy(server, end, target);
                done.accept(target);
            }
        }
    }

    /** Copies one file into one that vanishes when the caller closes it. */
    public static FileChannel toScratch(ServerBinlog server, String name, Scratch scratch) {
        FilePosition end = server.fileEnds().stream()
                .filter(each -> each.file().equals(name))
                .findFirst()
                .orElseThrow(() -> new Locator(server).noSuchFile(name));
        FileChannel copy = scratch.open();
        try {
            try {
                write(server, end, Channels.newOutputStream(copy));
                return copy;
            } catch (IOException | RuntimeException e) {
                copy.close();
                throw e;
            }
        } catch (IOException e) {
            throw scratch.failure(e);
        }
    }

    private static void write(ServerBinlog server, FilePosition end, OutputStream target) throws IOException {
        try (EventStream events = server.open(FilePosition.startOf(end.file()))) {
            OutputStream out = new BufferedOutputStream(target, 1 << 16);
            out.write(FileEventStream.MAGIC);
            copyEvents(events, end, out);
            out.flush();
        }
    }

    private static void copy(ServerBinlog server, FilePosition end, Path target) {
        Path partial = target.resolveSibling("." + target.getFileName() + ".part");
        try {
            Files.createDirectories(partial.toAbsolutePath().getParent());
            try (OutputStream out = Files.newOutputStream(partial)) {
                write(server, end, out);
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DISK,
                    target + " cannot be written (" + e + ").",
                    "Choose a writable folder with enough room.",
                    e);
        }
    }

    private static void copyEvents(EventStream events, FilePosition end, OutputStream out) throws IOException {
        try {
            while (events.offset() < end.offset()) {
                Event event = events.next();
                if (event == null || !events.file().equals(end.file())) {
                    return;
                }
                if (!event.isMadeUp()) {
                    event.bytesFrom(0).transferTo(out);
                }
            }
        } catch (DamagedLogException e) {
            throw e.at(new FilePosition(events.file(), events.offset()));
        }
    }
}
