package io.duckula.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The manual's pages and the product's sources, as text. */
final class Checkout {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern FENCED = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```$");

    /** A file, named from the top of the checkout. */
    record Text(String name, String content) {
        Path path() {
            return ROOT.resolve(name);
        }

        /** The content of each fenced block in this language. */
        List<String> blocks(String language) {
            return FENCED.matcher(content)
                    .results()
                    .filter(block -> block.group(1).equals(language))
                    .map(block -> block.group(2))
                    .toList();
        }

        /** All but the fenced blocks. */
        String prose() {
            return FENCED.matcher(content).replaceAll("");
        }
    }

    private Checkout() {}

    static List<Text> pages() {
        return Stream.of("", "docs", "contributing")
                .flatMap(folder -> children(ROOT.resolve(folder)))
                .filter(file -> file.toString().endsWith(".md"))
                .map(Checkout::read)
                .toList();
    }

    /** The Java that ships, with each message that the formatter has wrapped joined into one literal. */
    static List<Text> sources() {
        return children(ROOT)
                .filter(module -> !module.endsWith("duckula-bench"))
                .map(module -> module.resolve("src/main/java"))
                .filter(Files::isDirectory)
                .flatMap(Checkout::descendants)
                .map(Checkout::read)
                .map(source -> new Text(source.name(), source.content().replaceAll("\"\\s+\\+ \"", "")))
                .toList();
    }

    static Text read(Path file) {
        try {
            return new Text(ROOT.relativize(file).toString(), Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first group of each match. */
    static List<String> find(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static Stream<Path> children(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<Path> descendants(Path path) {
        return Files.isDirectory(path) ? children(path).flatMap(Checkout::descendants) : Stream.of(path);
    }
}
