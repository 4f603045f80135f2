package io.duckula.released;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The released commands, spec members and routes may gain company, but never go. */
class PublicNamesTest {
    @Test
    void commandsAndFlags() {
        assertOnlyGrew("commands.txt", PublicNames.commands());
    }

    @Test
    void specMembersRuleItemsAndPluginOptions() {
        assertOnlyGrew("specs.txt", PublicNames.specs());
    }

    @Test
    void routesAndTheirBodies() throws ReflectiveOperationException {
        assertOnlyGrew("routes.txt", PublicNames.routes());
    }

    private static void assertOnlyGrew(String listing, Set<String> now) {
        Release.beingRecorded().ifPresent(release -> release.write(listing, List.copyOf(now)));
        for (Release release : Release.having(listing)) {
            assertThat(release.text(listing).lines())
                    .isNotEmpty()
                    .filteredOn(line -> !now.contains(line))
                    .as("what %s lists in %s, and is gone", release, listing)
                    .isEmpty();
        }
    }
}
