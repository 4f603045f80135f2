package io.duckula.released;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The released commands, spec members and routes may be added to, and go only if {@code breaks.txt} says so. */
class PublicNamesTest {
    @Test
    void commandsAndFlags() throws IOException {
        assertOnlyGrew("commands.txt", PublicNames.commands());
    }

    @Test
    void specMembersRuleItemsAndPluginOptions() throws IOException {
        assertOnlyGrew("specs.txt", PublicNames.specs());
    }

    @Test
    void routesAndTheirBodies() throws IOException, ReflectiveOperationException {
        assertOnlyGrew("routes.txt", PublicNames.routes());
    }

    private static void assertOnlyGrew(String listing, Set<String> now) throws IOException {
        Release.beingRecorded().ifPresent(release -> release.write(listing, List.copyOf(now)));
        List<String> breaks = Files.readAllLines(Release.FOLDER.resolve("breaks.txt"));
        for (Release release : Release.having(listing)) {
            assertThat(release.text(listing).lines())
                    .isNotEmpty()
                    .filteredOn(line -> !now.contains(line) && !breaks.contains(release + " " + listing + ": " + line))
                    .as("what %s lists in %s, and is gone", release, listing)
                    .isEmpty();
        }
    }
}
