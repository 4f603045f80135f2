package io.duckula.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.fleet.Assignment.Launched;
import io.duckula.scheduler.PlacementState.Phase;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementStateTest {
    private static final long NOW = 1_000_000;
    private static final Launched PROCESS = new Launched("id", "a", null, "", NOW, false);

    @ParameterizedTest
    @CsvSource(delimiter = '|', nullValues = "-", textBlock = """
            # event       | STOPPED  | PENDING  | STARTING | RUNNING | BACKOFF  | FAILED
            request       | PENDING  | PENDING  | STARTING | RUNNING | PENDING  | PENDING
            withdraw      | STOPPED  | STOPPED  | STARTING | RUNNING | STOPPED  | STOPPED
            launch        | STARTING | STARTING | -        | -       | STARTING | STARTING
            launched      | -        | -        | RUNNING  | RUNNING | -        | -
            seenOnServer  | -        | -        | STARTING | RUNNING | -        | -
            seenAtLock    | -        | -        | RUNNING  | RUNNING | -        | -
            crash         | -        | -        | BACKOFF  | BACKOFF | -        | -
            upgradeFailed | -        | -        | STARTING | RUNNING | -        | -
            retire        | -        | -        | PENDING  | PENDING | -        | -
            fail          | FAILED   | FAILED   | FAILED   | FAILED  | -        | -
            """)
    void eachEventLeadsToItsPhaseOrIsRefused(
            String event, Phase stopped, Phase pending, Phase starting, Phase running, Phase backoff, Phase failed) {
        Phase[] expected = {stopped, pending, starting, running, backoff, failed};
        for (Phase from : Phase.values()) {
            PlacementState state = in(from);
            assertThat(state.phase()).isEqualTo(from);
            if (expected[from.ordinal()] == null) {
                assertThatIllegalStateException()
                        .isThrownBy(() -> apply(event, state))
                        .withMessageContaining(from.name());
            } else {
                assertThat(apply(event, state).phase()).as("from %s", from).isEqualTo(expected[from.ordinal()]);
            }
        }
    }

    @Test
    void aFailureOutlastsTheCronJobThatIsLaunchedAfterIt() {
        PlacementState cronJob = in(Phase.FAILED).launch(PROCESS).launched(PROCESS.arrive());

        assertThat(cronJob.phase()).isEqualTo(Phase.RUNNING);
        assertThat(cronJob.retire().phase()).isEqualTo(Phase.FAILED);
        assertThat(cronJob.crash(NOW).phase()).isEqualTo(Phase.FAILED);
    }

    @Test
    void theDelayDoublesFromTheSecondCrashUpToFiveMinutes() {
        List<Long> seconds = new ArrayList<>();
        PlacementState state = in(Phase.PENDING);
        for (int crash = 0; crash < 100; crash++) {
            state = state.launch(PROCESS).crash(NOW);
            seconds.add((state.backoff().notBefore() - NOW) / 1000);
        }

        assertThat(seconds).startsWith(0L, 1L, 2L, 4L, 8L, 16L, 32L, 64L, 128L, 256L);
        assertThat(seconds.subList(10, 100)).containsOnly(300L);
    }

    @Test
    void aMinuteOfUptimeResetsTheCrashesButNotAFailedUpgrade() {
        PlacementState state = in(Phase.BACKOFF).launch(PROCESS);

        assertThat(state.seenAlive(true, NOW + 60_000).backoff()).isEqualTo(new CrashBackoff(1, NOW, List.of("a")));
        assertThat(state.seenAlive(true, NOW + 60_001).backoff()).isEqualTo(new CrashBackoff(0, NOW, List.of()));
        assertThat(state.upgradeFailed(NOW + 1)
                        .seenAlive(true, NOW + 600_000)
                        .backoff()
                        .crashes())
                .isEqualTo(2);
    }

    private static PlacementState in(Phase phase) {
        return switch (phase) {
            case STOPPED -> PlacementState.of(Assignment.NONE);
            case PENDING -> in(Phase.STOPPED).request("first");
            case STARTING -> in(Phase.PENDING).launch(PROCESS);
            case RUNNING -> in(Phase.STARTING).seenAlive(true, NOW);
            case BACKOFF -> in(Phase.RUNNING).crash(NOW);
            case FAILED -> in(Phase.RUNNING).fail();
        };
    }

    private static PlacementState apply(String event, PlacementState state) {
        return switch (event) {
            case "request" -> state.request("second");
            case "withdraw" -> state.request(null);
            case "launch" -> state.launch(PROCESS);
            case "launched" -> state.launched(PROCESS.arrive());
            case "seenOnServer" -> state.seenAlive(false, NOW);
            case "seenAtLock" -> state.seenAlive(true, NOW);
            case "crash" -> state.crash(NOW);
            case "upgradeFailed" -> state.upgradeFailed(NOW);
            case "retire" -> state.retire();
            case "fail" -> state.fail();
            default -> throw new IllegalArgumentException(event);
        };
    }
}
