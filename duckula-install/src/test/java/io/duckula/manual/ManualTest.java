package io.duckula.manual;

import static io.duckula.manual.Checkout.find;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.cli.Main;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecParser;
import io.duckula.manual.Checkout.Text;
import io.duckula.released.PublicNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Keeps the manual's links, examples and commands true to the product. */
class ManualTest {
    private static final List<Text> PAGES = Checkout.pages();
    private static final String LINK = "]\\((?!https?:)([^)\\s]+)\\)";

    /** What makes a whole spec of an example that shows only some fields of a job. */
    private static final String TASK = "kind: task\nid: t\ninstance: i\nmiddleware: m\nrules: a`b`{}\n";

    @Test
    void everyLinkLeadsToAFileAndItsHeading() {
        List<String> broken = new ArrayList<>();
        for (Text page : PAGES) {
            find(LINK, page.prose()).stream()
                    .filter(link -> !resolves(page, link))
                    .forEach(link -> broken.add(page.name() + ": " + link));
        }
        assertThat(broken).isEmpty();
    }

    private static boolean resolves(Text page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page.path() : page.path().resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1
                        || find("(?m)^#+ (.+)$", Checkout.read(target).prose()).stream()
                                .map(ManualTest::anchor)
                                .anyMatch(parts[1]::equals));
    }

    /** As GitHub makes it. */
    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N} _-]", "")
                .replace(' ', '-');
    }

    @ParameterizedTest
    @ValueSource(strings = {"README.md", "README.zh-CN.md"})
    void theIndexListsEveryPage(String readme) {
        assertThat(find(LINK, Checkout.read(Checkout.ROOT.resolve(readme)).prose()))
                .containsAll(PAGES.stream()
                        .map(Text::name)
                        .filter(name -> name.startsWith("docs/"))
                        .toList());
    }

    @Test
    void theReferenceListsEachCommandWithItsOptions() {
        String page = Checkout.read(Checkout.ROOT.resolve("docs/commands.md")).content();

        assertThat(find("(?m)^(\\| `duckula [^|]*\\|[^|]*)\\|", page).stream().map(String::strip))
                .containsExactlyInAnyOrderElementsOf(rows(Main.commandLine()).toList());
    }

    /** A command and its long options, as the first two cells of a row. */
    private static Stream<String> rows(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        if (!spec.subcommands().isEmpty()) {
            return spec.subcommands().values().stream()
                    .distinct()
                    .filter(below -> !below.getCommandSpec().usageMessage().hidden())
                    .flatMap(ManualTest::rows);
        }
        String options = spec.options().stream()
                .filter(option -> !option.inherited() && !option.usageHelp() && !option.versionHelp())
                .map(option -> " `" + option.longestName() + "`")
                .filter(option -> !option.equals(" `--zk`"))
                .sorted()
                .collect(Collectors.joining());
        return Stream.of("| `" + spec.qualifiedName() + "` |" + options);
    }

    @Test
    void theManualNamesEverySpecField() {
        String manual = PAGES.stream()
                .filter(page -> page.name().startsWith("docs/"))
                .map(Text::content)
                .collect(Collectors.joining());

        assertThat(PublicNames.specs().stream().map(name -> name.replaceFirst(".*[ .]", "")))
                .allSatisfy(
                        field -> assertThat(manual.contains(field)).as(field).isTrue());
    }

    @Test
    void theChineseQuickStartHasTheSameSteps() {
        Text english = Checkout.read(Checkout.ROOT.resolve("docs/quickstart.md"));
        Text chinese = Checkout.read(Checkout.ROOT.resolve("docs/quickstart.zh-CN.md"));

        for (String language : List.of("sh", "sql", "yaml")) {
            assertThat(chinese.blocks(language).toString().replaceAll(" *#.*", ""))
                    .isEqualTo(english.blocks(language).toString().replaceAll(" *#.*", ""));
        }
    }

    @Test
    void everyYamlExampleIsAcceptedByTheSpecReader(@TempDir Path data) {
        Secrets secrets = new Secrets(Map.of(), data);
        List<String> faults = new ArrayList<>();
        int specs = 0;
        for (Text page : PAGES) {
            for (String example : page.blocks("yaml")) {
                boolean whole = !find("(?m)^\\{?(kind):", example).isEmpty();
                SpecParser parser = new SpecParser(secrets).read(page.name(), whole ? example : TASK + example);
                parser.faults().forEach(fault -> faults.add(fault.message()));
                specs += parser.drafts().size();
            }
        }
        assertThat(faults).isEmpty();
        assertThat(specs).isPositive();
    }

    @Test
    void pagesAndMessagesNameOnlyCommandsAndOptionsThatExist() {
        CommandLine duckula = Main.commandLine();
        List<String> wrong = new ArrayList<>();
        for (Text text :
                Stream.concat(PAGES.stream(), Checkout.sources().stream()).toList()) {
            commandsIn(text)
                    .filter(line -> !exists(duckula, line))
                    .forEach(line -> wrong.add(text.name() + ": duckula " + line));
        }
        assertThat(wrong).isEmpty();
    }

    private static Stream<String> commandsIn(Text text) {
        String scripts = String.join("", text.blocks("sh")).replace("\\\n", " ");
        return Stream.concat(
                find("[`'](?:\\./)?duckula ([a-z][^`'\"\\n]*)", text.prose()).stream(),
                find("(?m)(?:^|\\./|bin/)duckula ([a-z][^#\\n]*)", scripts).stream());
    }

    private static boolean exists(CommandLine duckula, String line) {
        List<String> words = List.of(line.split(" +"));
        CommandLine first = duckula.getSubcommands().get(words.get(0));
        if (first == null) {
            return false;
        }
        CommandLine command = words.size() > 1 ? first.getSubcommands().getOrDefault(words.get(1), first) : first;
        return command.getCommandSpec().optionsMap().keySet().containsAll(find("[ \\[](--?[a-z][a-z-]*)", line));
    }
}
