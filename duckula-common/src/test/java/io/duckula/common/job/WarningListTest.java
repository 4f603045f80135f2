package io.duckula.common.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.zk.ZooKeeperPaths;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarningListTest {
    private static final WarningList NONE = new WarningList(List.of());

    @Test
    void aRepeatReplacesTheTextAndKeepsTheTime() {
        WarningList list = NONE.with("a", "First.", "Cure.", Instant.EPOCH).with("a", "Second.", "Cure.", Instant.MAX);

        assertThat(list.warnings()).containsExactly(new Warning("a", "Second.", "Cure.", "1970-01-01T00:00:00Z"));
    }

    @Test
    void fitsOneNodeWhateverIsRaised() {
        String worst = "\u0001".repeat(5000);
        WarningList list = NONE;
        for (int count = 0; count < 200; count++) {
            list = list.with(worst + count + worst, worst, worst, Instant.EPOCH);
        }

        assertThat(list.warnings()).hasSize(WarningList.MAX_WARNINGS + 1);
        assertThat(list.contains(WarningList.OVERFLOW_KEY)).isTrue();
        assertThat(list.toBytes()).hasSizeLessThan(JobStore.MAX_WRITE_BYTES);
    }

    @Test
    void aLongKeyIsClearedByItsFullOrItsShownForm() {
        String key = "\ud83e\udd86".repeat(300);
        WarningList list = WarningList.read(
                NONE.with(key, "Text.", "Cure.", Instant.EPOCH).toBytes(),
                new JobNodes(new ZooKeeperPaths("/"), "task", "a"));

        assertThat(list.without(key).warnings()).isEmpty();
        assertThat(list.without(list.warnings().get(0).key()).warnings()).isEmpty();
    }
}
