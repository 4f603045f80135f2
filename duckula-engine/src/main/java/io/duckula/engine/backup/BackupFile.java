package io.duckula.engine.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.zk.LaterFormatException;
import io.duckula.common.zk.StoredJson;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The form of a backup: gzipped lines of JSON, which are a header, the nodes, and their number. The checksum of gzip covers it all. */
final class BackupFile {
    private static final StoredJson<Line> FORM = new StoredJson<>(Line.class, 1);

    /** The first line has {@code takenAt}, the last {@code nodes}, and each other a path below the root with its data. */
    @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
    record Line(
            @Nullable String takenAt,
            @Nullable String path,
            byte @Nullable [] data,
            @Nullable Long nodes) {}

    private BackupFile() {}

    /** {@code nodes} is given what takes each path and its data. */
    static void write(Path file, Consumer<BiConsumer<String, byte[]>> nodes) throws IOException {
        try (FileOutputStream raw = new FileOutputStream(file.toFile());
                GZIPOutputStream out = new GZIPOutputStream(raw)) {
            Consumer<Line> write = line -> Uncheck.run(() -> {
                out.write(FORM.write(line));
                out.write('\n');
            });
            AtomicLong count = new AtomicLong();
            write.accept(new Line(Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(), null, null, null));
            nodes.accept((path, data) -> {
                write.accept(new Line(null, path, data, null));
                count.incrementAndGet();
            });
            write.accept(new Line(null, null, null, count.get()));
            out.finish();
            raw.getFD().sync();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Gives each node in turn, and returns when the backup was taken. It gives none unless the checksum of the whole file holds. */
    static String read(Path file, BiConsumer<String, byte[]> nodes) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new InvalidInputException(
                    "There is no file " + file + " that can be read.", "Name one that `duckula backup` has written.");
        }
        verify(file);
        try (InputStream raw = Files.newInputStream(file);
                BufferedReader in = new BufferedReader(new InputStreamReader(new GZIPInputStream(raw), UTF_8))) {
            String takenAt = next(in, file).takenAt;
            long count = 0;
            Line line = next(in, file);
            for (; line.path != null && line.data != null; line = next(in, file), count++) {
                nodes.accept(line.path, line.data);
            }
            if (takenAt == null || !Objects.equals(line.nodes, count) || in.readLine() != null) {
                throw damaged(file);
            }
            return takenAt;
        } catch (IOException e) {
            throw damaged(file);
        }
    }

    private static void verify(Path file) {
        try (InputStream raw = Files.newInputStream(file);
                InputStream in = new GZIPInputStream(raw)) {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw damaged(file);
        }
    }

    private static Line next(BufferedReader in, Path file) throws IOException {
        try {
            return FORM.read(requireNonNullElse(in.readLine(), "").getBytes(UTF_8), "the backup " + file);
        } catch (LaterFormatException later) {
            throw later;
        } catch (FatalException e) {
            throw damaged(file);
        }
    }

    static InvalidInputException damaged(Path file) {
        return new InvalidInputException(
                file + " is damaged, cut short, or no backup of duckula. Nothing was restored.",
                "Use the file as `duckula backup` wrote it, still compressed, or an earlier one.");
    }
}
