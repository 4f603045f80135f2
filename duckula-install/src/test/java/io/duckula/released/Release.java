package io.duckula.released;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The fixtures of one release. They are written while it is prepared, and never change once it is out. */
record Release(String version) {
    static final String RECORD_PROPERTY = "duckula.record";
    static final Path FOLDER = Path.of("src", "test", "resources", "released");
    static final ObjectMapper JSON = new ObjectMapper();

    /** The release whose fixtures this run writes, if it was asked to. */
    static Optional<Release> beingRecorded() {
        return Optional.ofNullable(System.getProperty(RECORD_PROPERTY)).map(Release::new);
    }

    /** The releases that have this file or folder, oldest first; there is at least one. */
    static List<Release> having(String name) {
        List<Release> releases = list(FOLDER).stream()
                .filter(folder -> Files.exists(folder.resolve(name)) && Files.isDirectory(folder))
                .map(folder -> new Release(folder.getFileName().toString()))
                .sorted(Comparator.comparing(release -> Version.parse(release.version)))
                .toList();
        if (releases.isEmpty()) {
            throw new AssertionError("No release has the fixture " + name + ". See contributing/releasing.md.");
        }
        return releases;
    }

    static Release latestHaving(String name) {
        List<Release> releases = having(name);
        return releases.get(releases.size() - 1);
    }

    Path path(String name) {
        return FOLDER.resolve(version).resolve(name);
    }

    /** The names of the files in one of its folders. */
    List<String> files(String folder) {
        return list(path(folder)).stream()
                .map(file -> file.getFileName().toString())
                .toList();
    }

    byte[] bytes(String name) {
        try {
            return Files.readAllBytes(path(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String text(String name) {
        return new String(bytes(name), UTF_8);
    }

    JsonNode json(String name) {
        return parse(bytes(name));
    }

    void write(String name, byte[] content) {
        try {
            Files.createDirectories(path(name).getParent());
            Files.write(path(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void write(String name, List<String> lines) {
        write(name, (String.join("\n", lines) + "\n").getBytes(UTF_8));
    }

    void write(String name, JsonNode content) {
        write(name, List.of(content.toPrettyString()));
    }

    static JsonNode parse(byte[] json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return version;
    }
}
