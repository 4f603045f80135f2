package io.duckula.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginArchiveTest {
    private static final int LIMIT = 1 << 20;

    @TempDir
    Path folder;

    @Test
    void findsTheJarsWithOrWithoutAFolderAroundThem() throws IOException {
        byte[] wrapped = tar(Map.of("./p/a.jar", new byte[1], "./p/lib/b.jar", new byte[2], "./._p", new byte[3]));
        byte[] bare = tar(Map.of("a.jar", new byte[1], "lib/b.jar", new byte[2]));

        for (byte[] upload : List.of(wrapped, gzip(wrapped), bare)) {
            Path top = unpack(folder, upload);
            assertThat(top.resolve("a.jar")).hasSize(1);
            assertThat(top.resolve("lib/b.jar")).hasSize(2);
        }
    }

    @Test
    void refusesWhatIsTooLargeCutShortLinkedOrNoArchive() throws IOException {
        byte[] large = tar(Map.of("a.jar", new byte[LIMIT], "b.jar", new byte[1]));
        ByteArrayOutputStream linked = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(linked)) {
            TarArchiveEntry link = new TarArchiveEntry("lib", TarConstants.LF_SYMLINK);
            link.setLinkName(folder.toString());
            tar.putArchiveEntry(link);
            tar.closeArchiveEntry();
        }

        assertRefused(gzip(large), "larger than 1 MB");
        assertRefused(Arrays.copyOf(tar(Map.of("a.jar", new byte[5000])), 2000), "damaged or incomplete");
        assertRefused(linked.toByteArray(), "is a link");
        assertRefused(tar(Map.of("../a.jar", new byte[1])), "outside its folder");
        assertRefused(tar(Map.of(folder + "/a.jar", new byte[1])), "outside its folder");
        assertRefused(new byte[0], "neither a jar nor a tar");
    }

    /** Deflate leaves random bytes as they are, like those of a jar, so only gzip's checksum can tell that one has changed. */
    @Test
    void refusesATarGzWhoseChecksumIsWrongOrMissing() throws IOException {
        byte[] jar = new byte[100_000];
        Random random = new Random(3);
        random.nextBytes(jar);
        // `tar -b 256` pads so far that a reader of the entries does not reach the checksum.
        byte[] whole = gzip(Arrays.copyOf(tar(Map.of("a.jar", jar)), 256 * 512));

        assertThat(unpack(folder, whole).resolve("a.jar")).hasBinaryContent(jar);
        for (int round = 0; round < 20; round++) {
            byte[] flipped = whole.clone();
            flipped[random.nextInt(20_000, 80_000)] ^= 1;
            assertRefused(flipped, "damaged or incomplete");
        }
        assertRefused(Arrays.copyOf(whole, whole.length - 8), "damaged or incomplete");
    }

    @Test
    void boundsWhatFollowsTheLastEntry() throws IOException {
        byte[] tar = tar(Map.of("a.jar", new byte[1]));

        assertThat(unpack(folder, gzip(Arrays.copyOf(tar, LIMIT / 2))).resolve("a.jar"))
                .hasSize(1);
        assertRefused(gzip(Arrays.copyOf(tar, 3 * LIMIT)), "larger than 1 MB");
    }

    @Test
    void takesTheLargestUploadAndRefusesOneEntryMore() throws IOException {
        Map<String, byte[]> files = new HashMap<>(Map.of("a.jar", new byte[LIMIT]));
        IntStream.range(1, 2000).forEach(number -> files.put("empty" + number, new byte[0]));

        assertThat(unpack(folder, tar(files)).resolve("a.jar")).hasSize(LIMIT);
        files.put("one-more", new byte[0]);
        assertRefused(tar(files), "more than 2000 entries");
    }

    @Property(seed = "1", tries = 300)
    void noNameLeadsOutOfTheFolder(@ForAll @Chars({'.', '/', 'a'}) @StringLength(max = 7) String name)
            throws IOException {
        Path outer = Files.createTempDirectory("archive");
        try {
            Path parent = Files.createDirectories(outer.resolve("1/2/3"));
            try {
                unpack(parent, tar(Map.of("./" + name + "x", new byte[1])));
            } catch (InvalidInputException refused) {
                assertThat(refused).hasMessageContaining("outside its folder");
            }
            try (Stream<Path> files = Files.walk(outer)) {
                assertThat(files.filter(Files::isRegularFile))
                        .allMatch(file -> file.toString().startsWith(parent + "/into"));
            }
        } finally {
            PathUtils.deleteDirectory(outer);
        }
    }

    static byte[] tar(Map<String, byte[]> files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey(), true);
                entry.setSize(file.getValue().length);
                tar.putArchiveEntry(entry);
                tar.write(file.getValue());
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(plain);
        }
        return bytes.toByteArray();
    }

    private static Path unpack(Path parent, byte[] upload) throws IOException {
        return new PluginArchive(Files.createTempDirectory(parent, "into"), LIMIT)
                .unpack(new ByteArrayInputStream(upload));
    }

    private void assertRefused(byte[] upload, String reason) {
        assertThatThrownBy(() -> unpack(folder, upload))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(reason);
    }
}
