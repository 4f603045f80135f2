package io.duckula.released;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps contributing/hazards.md from naming a test that has gone, or from passing off a long test as one of every build. */
class HazardsTest {
    private static final Path ROOT = Path.of("..");
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final Pattern TEST = Pattern.compile("`(\\w+)\\.(\\w+)`( \\(long\\))?");
    private static final Pattern SCRIPT = Pattern.compile("`(\\d\\d-[\\w-]+\\.sql)`");
    private static final String LONG = "@Tag(\"long\")";

    @Test
    void everyHazardNamesTestsThatExist() throws IOException {
        List<Path> sources = testSources();
        List<String> rows = Files.readAllLines(ROOT.resolve("contributing/hazards.md")).stream()
                .filter(line -> line.startsWith("| ") && !line.startsWith("| Hazard "))
                .toList();

        assertThat(rows).isNotEmpty().allSatisfy(row -> {
            String cell = row.substring(row.lastIndexOf(" | "));
            List<MatchResult> tests = TEST.matcher(cell).results().toList();
            List<MatchResult> scripts = SCRIPT.matcher(cell).results().toList();
            assertThat(tests.size() + scripts.size()).as("tests named").isPositive();
            scripts.forEach(script -> assertThat(CASES.resolve(script.group(1))).exists());
            for (MatchResult test : tests) {
                assertThat(annotations(sources, test.group(1), test.group(2)))
                        .as(test.group())
                        .anyMatch(found -> found.contains(LONG) == (test.group(3) != null));
            }
        });
    }

    /** For each class of this name that has the method, the annotations of both. */
    private static List<String> annotations(List<Path> sources, String type, String method) throws IOException {
        List<String> found = new ArrayList<>();
        for (Path source : sources) {
            String text = source.endsWith(type + ".java") ? Files.readString(source) : "";
            int declared = text.indexOf(" " + method + "(");
            if (declared >= 0) {
                found.add(text.substring(0, text.indexOf("class " + type))
                        + text.substring(text.lastIndexOf("\n\n", declared), declared));
            }
        }
        return found;
    }

    private static List<Path> testSources() throws IOException {
        List<Path> sources = new ArrayList<>();
        try (Stream<Path> modules = Files.list(ROOT)) {
            for (Path folder : modules.map(module -> module.resolve("src"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(folder)) {
                    files.filter(file -> file.toString().matches(".*(Test|IT|Contract)\\.java"))
                            .forEach(sources::add);
                }
            }
        }
        return sources;
    }
}
