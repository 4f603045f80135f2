package io.duckula.engine;

import io.duckula.plugin.InvalidInputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Unpacks one upload into an empty folder. It writes plain files only, nothing outside it, and a bounded amount. */
final class PluginArchive {
    private static final int MOST_ENTRIES = 2000;
    private static final int TAR_HEADER_BYTES = 512;
    private static final String CURE = "Upload a jar, or a tar or tar.gz of a folder with jars at its top and in lib.";

    private final Path folder;
    private final long limit;
    private long written;

    PluginArchive(Path folder, long limit) {
        this.folder = folder;
        this.limit = limit;
    }

    /**
     * Tells a jar from a tar by its content, and returns the folder that has the jars.
     *
     * @throws InvalidInputException if the upload is neither, is damaged or too large, or reaches outside the folder
     * @throws IOException if it cannot be written
     */
    Path unpack(InputStream upload) throws IOException {
        BufferedInputStream in = new BufferedInputStream(upload);
        byte[] start = peek(in);
        if (ZipArchiveInputStream.matches(start, start.length)) {
            write(in, folder.resolve("plugin.jar"));
            refuseZipOfJars(folder.resolve("plugin.jar"));
            return folder;
        }
        if (GzipCompressorInputStream.matches(start, start.length)) {
            in = new BufferedInputStream(gunzip(in));
            start = peek(in);
        }
        if (!TarArchiveInputStream.matches(start, start.length)) {
            throw new InvalidInputException("The upload is neither a jar nor a tar.", CURE);
        }
        untar(new TarArchiveInputStream(in, "UTF-8"));
        // The checksum of gzip comes after the tar's padding.
        copy(in, OutputStream.nullOutputStream());
        return onlyFolderOrTop();
    }

    private static void refuseZipOfJars(Path file) {
        boolean ofJars = reading(() -> {
            try (ZipFile zip = new ZipFile(file.toFile())) {
                return zip.stream().anyMatch(entry -> entry.getName().endsWith(".jar"))
                        && zip.stream().noneMatch(entry -> entry.getName().endsWith(".class"));
            }
        });
        if (ofJars) {
            throw new InvalidInputException(
                    "The upload is a zip of jars.", "Pack them as a tar, as with `tar czf plugin.tar.gz *.jar lib`.");
        }
    }

    private void untar(TarArchiveInputStream tar) throws IOException {
        int entries = 0;
        for (TarArchiveEntry entry = next(tar); entry != null; entry = next(tar)) {
            if (++entries > MOST_ENTRIES) {
                throw new InvalidInputException("The tar has more than " + MOST_ENTRIES + " entries.", CURE);
            }
            Path target = target(entry);
            if (entry.isDirectory()) {
                continue;
            }
            if (entry.isSymbolicLink() || entry.isLink() || entry.isFIFO() || isDevice(entry)) {
                throw new InvalidInputException(
                        "The tar's entry " + entry.getName() + " is a link or a device.",
                        "Pack the files themselves, as 'tar -h --hard-dereference' does.");
            }
            Files.createDirectories(target.getParent());
            write(tar, target);
        }
    }

    private static boolean isDevice(TarArchiveEntry entry) {
        return entry.isBlockDevice() || entry.isCharacterDevice();
    }

    private Path target(TarArchiveEntry entry) {
        try {
            Path target = folder.resolve(entry.getName()).normalize();
            if (target.startsWith(folder) && (entry.isDirectory() || !target.equals(folder))) {
                return target;
            }
        } catch (InvalidPathException e) {
            throw damaged(e);
        }
        throw new InvalidInputException("The tar's entry " + entry.getName() + " lies outside its folder.", CURE);
    }

    private void write(InputStream in, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            copy(in, out);
        }
    }

    private void copy(InputStream in, OutputStream out) throws IOException {
        byte[] buffer = new byte[64 * 1024];
        IOSupplier<Integer> fill = () -> in.readNBytes(buffer, 0, buffer.length);
        for (int count = reading(fill); count > 0; count = reading(fill)) {
            written += count;
            if (written > limit) {
                throw new InvalidInputException(
                        "The plugin is larger than " + (limit >> 20) + " MB.",
                        "Copy it into the plugins folder of DUCKULA_DATA instead.");
            }
            out.write(buffer, 0, count);
        }
    }

    /** Archives usually hold one folder that is named after the plugin. */
    private Path onlyFolderOrTop() throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> visible = entries.filter(
                            entry -> !entry.getFileName().toString().startsWith("."))
                    .toList();
            return visible.size() == 1 && Files.isDirectory(visible.get(0)) ? visible.get(0) : folder;
        }
    }

    private static byte[] peek(BufferedInputStream in) {
        return reading(() -> {
            in.mark(TAR_HEADER_BYTES);
            byte[] start = in.readNBytes(TAR_HEADER_BYTES);
            in.reset();
            return start;
        });
    }

    private static InputStream gunzip(InputStream in) {
        return reading(() -> new GZIPInputStream(in));
    }

    private static @Nullable TarArchiveEntry next(TarArchiveInputStream tar) {
        try {
            return tar.getNextEntry();
        } catch (IOException | IllegalArgumentException e) {
            throw damaged(e);
        }
    }

    /** A failure to read is the upload's fault, unlike a failure to write. */
    private static <T> T reading(IOSupplier<T> step) {
        try {
            return step.get();
        } catch (IOException e) {
            throw damaged(e);
        }
    }

    private static InvalidInputException damaged(Exception cause) {
        return new InvalidInputException(
                "The upload is damaged or incomplete: " + cause.getMessage() + ".", "Upload it again.", cause);
    }
}
