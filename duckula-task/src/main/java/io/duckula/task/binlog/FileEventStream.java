package io.duckula.task.binlog;

import io.duckula.common.spool.Scratch;
import io.duckula.plugin.InvalidInputException;
import io.duckula.task.position.FilePosition;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The events of files on disk, one file after another. */
final class FileEventStream implements EventStream {
    static final byte[] MAGIC = {(byte) 0xfe, 'b', 'i', 'n'};
    private static final byte[] ENCRYPTED_MAGIC = {(byte) 0xfd, 'b', 'i', 'n'};
    private static final int BUFFER_BYTES = 256 * 1024;

    private final Iterator<Map.Entry<String, Path>> remaining;
    private final FilePosition from;
    private final Set<Path> verified;
    private final Scratch scratch;
    private @Nullable EventReader reader;
    private @Nullable Path gzipped;
    private String file;
    private long offset;

    /** {@code verified} has the gzipped files that are known to be whole, so that the streams of one log check each only once. */
    FileEventStream(Iterator<Map.Entry<String, Path>> files, FilePosition from, Set<Path> verified, Scratch scratch) {
        this.remaining = files;
        this.from = from;
        this.verified = verified;
        this.scratch = scratch;
        this.file = from.file();
    }

    @Override
    public @Nullable Event next() {
        try {
            while (reader != null || remaining.hasNext()) {
                if (reader == null) {
                    reader = open(remaining.next());
                }
                Event event = reader.next();
                if (event == null) {
                    endFile();
                    continue;
                }
                if (offset == FilePosition.FIRST_EVENT && gzipped != null && !reader.isChecksummed()) {
                    verify(gzipped);
                }
                if (advance(event)) {
                    return event;
                }
            }
            return null;
        } catch (IOException e) {
            throw new DamagedLogException("it cannot be read further (" + e.getMessage() + ")", e);
        }
    }

    /** If the events have no checksums, only that of gzip shows damage, and it comes after all the rows. */
    private void verify(Path path) {
        if (verified.contains(path)) {
            return;
        }
        try (InputStream raw = Files.newInputStream(path);
                InputStream in = new GZIPInputStream(raw, BUFFER_BYTES)) {
            in.transferTo(OutputStream.nullOutputStream());
            verified.add(path);
        } catch (IOException e) {
            throw new DamagedLogException(
                    "its gzip is corrupt or cut off, and its events have no checksums that would tell where", e);
        }
    }

    private void endFile() {
        if (offset == FilePosition.FIRST_EVENT) {
            throw new DamagedLogException("it is cut off before its first event");
        }
        close();
    }

    private boolean advance(Event event) {
        if (offset == FilePosition.FIRST_EVENT && event.type != EventTypes.FORMAT_DESCRIPTION) {
            throw new DamagedLogException("it does not begin with a format description");
        }
        if (event.type == EventTypes.MARIA_START_ENCRYPTION && (event.flags & Event.IGNORABLE_FLAG) == 0) {
            throw encrypted();
        }
        offset += event.size;
        return offset > from.offset() || event.type == EventTypes.FORMAT_DESCRIPTION || !file.equals(from.file());
    }

    private EventReader open(Map.Entry<String, Path> next) throws IOException {
        file = next.getKey();
        offset = 0;
        gzipped = null;
        InputStream in = Files.newInputStream(next.getValue());
        try {
            byte[] magic = in.readNBytes(MAGIC.length);
            if (magic.length >= 2 && ((magic[0] & 0xff) | (magic[1] & 0xff) << 8) == GZIPInputStream.GZIP_MAGIC) {
                in.close();
                gzipped = next.getValue();
                in = Files.newInputStream(next.getValue());
                in = new GZIPInputStream(in, BUFFER_BYTES);
                magic = in.readNBytes(MAGIC.length);
            }
            if (Arrays.equals(magic, ENCRYPTED_MAGIC)) {
                throw encrypted();
            }
            if (!Arrays.equals(magic, MAGIC)) {
                throw new InvalidInputException(
                        next.getValue() + " is not a binlog file: it lacks the magic number at offset 0.",
                        "Give the file as the server wrote it, plain or gzipped; not an archive, nor mysqlbinlog's text.");
            }
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
        offset = FilePosition.FIRST_EVENT;
        return new EventReader(in, BUFFER_BYTES, scratch);
    }

    private InvalidInputException encrypted() {
        return new InvalidInputException(
                "The binlog file " + file + " is encrypted.",
                "Fetch it with `duckula binlog download`, for which the server decrypts it.");
    }

    @Override
    public String file() {
        return file;
    }

    @Override
    public long offset() {
        return offset;
    }

    @Override
    public void close() {
        try {
            if (reader != null) {
                reader.close();
                reader = null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
