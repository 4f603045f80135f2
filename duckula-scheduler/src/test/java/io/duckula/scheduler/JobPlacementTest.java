package io.duckula.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.PlacementState.Phase;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.LaunchCodes;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The timing of one placement on two servers. The test plays the leader's thread, and moves the clock. */
class JobPlacementTest {
    private static final Workload TASK = Workload.run(new SpecKey(Kind.TASK, "t"));
    private static final Duration MILLISECOND = Duration.ofMillis(1);

    /** The first survey takes it to midnight. */
    private final FakeClock time = new FakeClock("2029-12-31T23:59:50Z");

    private final BlockingQueue<Runnable> callbacks = new LinkedBlockingQueue<>();
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final List<ServerHandle> allowed = List.of(handle("a"), handle("b"));
    private final ServerPool pool = new ServerPool(
            new StartPattern(null, Set.of(ServerSpec.Type.LOCAL)),
            spec -> allowed.stream()
                    .filter(each -> each.spec().equals(spec))
                    .findAny()
                    .orElseGet(() -> handle(spec.id())));
    private final Set<Workload> alive = ConcurrentHashMap.newKeySet();
    private final Map<Workload, String> obstacles = new ConcurrentHashMap<>();
    private final Map<String, Launcher.Memory> memory = new ConcurrentHashMap<>();
    private volatile boolean loginFails;
    private volatile boolean startFails;
    private boolean leads = true;
    private Assignment stored = Assignment.NONE;
    private JobPlacement placement;

    @BeforeEach
    void requestAStart() throws InterruptedException {
        pool.update(allowed.stream().map(ServerHandle::spec).toList(), false, Set.of());
        survey();
        placement = new JobPlacement(TASK, stored, new Leader());
        placement.acceptStartRequest("first");
    }

    @AfterEach
    void close() {
        pool.close();
    }

    @Test
    void aProcessIsStoredBeforeItIsLaunchedAndRunsOnceItIsAtTheLock() throws InterruptedException {
        assertThat(storedPhase()).isEqualTo(Phase.PENDING);
        launch();
        assertThat(storedPhase()).isEqualTo(Phase.STARTING);
        placement.seenAlive(true);
        assertThat(storedPhase()).isEqualTo(Phase.RUNNING);
        placement.acceptStartRequest(null);
        placement.stop();
        assertThat(storedPhase()).isEqualTo(Phase.STOPPED);
        assertThat(stored.retiring()).hasSize(1);
    }

    @Test
    void aFormerLeaderLaunchesNothing() {
        leads = false;

        assertThatIllegalStateException().isThrownBy(this::launch).withMessage("fenced");

        assertThat(placement.hasPendingCall()).isFalse();
        assertThat(calls).isEmpty();
    }

    @Test
    void failedLaunchesBackOffAndAlternateBetweenServers() throws InterruptedException {
        startFails = true;
        launch();
        for (int seconds : List.of(1, 2, 4)) {
            launch();
            assertThat(storedPhase()).isEqualTo(Phase.BACKOFF);
            time.advance(Duration.ofSeconds(seconds).minus(MILLISECOND));
            assertThat(placement.canLaunch(null)).isFalse();
            time.advance(MILLISECOND);
        }

        assertThat(placement.canLaunch(null)).isTrue();
        assertThat(calls).containsExactly("start a", "start b", "kill a", "start a", "kill b", "start b");
        assertThat(stored.problem()).contains("cannot be started on the server b", "no room");
    }

    @Test
    void aNewLeaderKeepsTheBackoffAndANewStartRequestEndsIt() throws InterruptedException {
        for (int crash = 0; crash < 2; crash++) {
            launch();
            placement.seenAlive(true);
            placement.crashed(false);
        }
        placement.save();
        assertThat(stored.problem())
                .endsWith("lost its lock, 2 times in a row. The next try is at 2030-01-01T00:00:01Z.");

        placement = new JobPlacement(TASK, stored, new Leader());
        assertThat(placement.canLaunch(null)).isFalse();
        placement.acceptStartRequest("second");

        assertThat(placement.canLaunch(null)).isTrue();
        assertThat(storedPhase()).isEqualTo(Phase.PENDING);
        assertThat(stored.problem()).isNull();
    }

    @Test
    void onlyASurveyThatBeganAfterTheLaunchShowsACrashEvenIfTheClockIsSetBack() throws InterruptedException {
        launch();
        assertThat(placement.isGone()).isFalse();

        time.shiftWall(Duration.ofHours(-1));
        survey();
        assertThat(placement.isGone()).isTrue();

        placement.crashed(true);
        runCallback();
        assertThat(storedPhase()).isEqualTo(Phase.BACKOFF);
        assertThat(stored.problem()).contains("never came up").endsWith("Its log ends:\nthe last line");
    }

    @Test
    void aRetiredProcessIsAskedToStopOnceAndKilledAfterTwoMinutes() throws InterruptedException {
        launch();
        placement.retire();
        placement.commit();
        runCallback();

        time.advance(Duration.ofMinutes(2));
        placement.commit();
        assertThat(calls).containsExactly("start a", "stop a");

        time.advance(MILLISECOND);
        placement.commit();
        runCallback();
        assertThat(calls).containsExactly("start a", "stop a", "kill a");

        survey();
        placement.commit();
        placement.save();
        assertThat(stored.retiring()).isEmpty();
    }

    @Test
    void aScheduleFiresOnceHoweverManyRunsWereMissed() {
        CronSchedule schedule = placement.cronSchedule();
        assertThat(schedule.advance("0 * * * *", time.clock().instant())).isFalse();
        time.advance(Duration.ofHours(1).minus(MILLISECOND));
        assertThat(schedule.advance("0 * * * *", time.clock().instant())).isFalse();

        time.advance(Duration.ofHours(5));

        assertThat(schedule.advance("0 * * * *", time.clock().instant())).isTrue();
        assertThat(schedule.advance("0 * * * *", time.clock().instant())).isFalse();
    }

    @Test
    void aProcessThatStaysAwayFromItsLockIsAProblemWithTheReason() throws InterruptedException {
        launch();
        alive.add(TASK);
        assertThat(problemWhileAway()).isNull();
        obstacles.put(TASK, "No room.");
        survey();
        assertThat(problemWhileAway()).isEqualTo("It does not run on the server a. No room.");
        obstacles.clear();
        survey();
        assertThat(problemWhileAway()).isNull();
        time.advance(Duration.ofSeconds(30));
        assertThat(problemWhileAway()).endsWith("has not reached its lock in ZooKeeper for over 45 s.");
        runCallback();
        assertThat(problemWhileAway()).endsWith("Its log ends:\nthe last line");
        placement.seenAlive(true);
        placement.save();
        assertThat(stored.problem()).isNull();
    }

    private String problemWhileAway() {
        placement.explainAbsence(true);
        placement.save();
        return stored.problem();
    }

    @Test
    void aJobGoesWhereItFitsAndNeverToAMachineThatIsSmaller() throws InterruptedException {
        memory.putAll(Map.of("a", new Launcher.Memory(100, 4096), "b", new Launcher.Memory(600, 1024)));
        survey();
        pool.addLoad(allowed.get(1));
        assertThat(pool.choose(allowed, Resources.DEFAULT, List.of()).id()).isEqualTo("b");
        assertThat(pool.choose(allowed, new Resources(2048, null), List.of()).id())
                .isEqualTo("a");
        placement.launch(new Resources(8192, null), allowed, null, true);
        placement.save();
        assertThat(stored.problem()).contains("server/a: It has less memory than the job's 8192 MiB.");
    }

    @Test
    void aRefusedLoginIsNotRepeatedForTenMinutesUnlessSomebodyHasReachedTheServer() throws InterruptedException {
        loginFails = true;
        survey();
        ServerHandle server = allowed.get(0);
        time.advance(Duration.ofMinutes(9));
        server.surveyIfDue(true);
        time.advance(Duration.ofMinutes(1));
        assertThat(server.isSlow()).as("a survey is under way").isFalse();
        server.surveyIfDue(true);
        runCallback();
        assertThat(calls).containsExactly("login a", "login b", "login a");
        loginFails = false;
        server.retryNow();
        time.advance(Duration.ofSeconds(2));
        server.surveyIfDue(true);
        runCallback();
        assertThat(server.isHealthy()).isTrue();
    }

    private void launch() throws InterruptedException {
        assertThat(placement.canLaunch(null)).isTrue();
        placement.launch(Resources.DEFAULT, allowed, null, true);
        assertThat(PlacementState.of(stored).phase()).isEqualTo(Phase.STARTING);
        runCallback();
    }

    /** Lets the period of the surveys pass, and takes a result from each server, in which it has no process. */
    private void survey() throws InterruptedException {
        time.advance(Duration.ofSeconds(10));
        for (ServerHandle server : allowed) {
            server.surveyIfDue(false);
            runCallback();
        }
    }

    private void runCallback() throws InterruptedException {
        Runnable callback = callbacks.poll(1, TimeUnit.MINUTES);
        assertThat(callback).as("the result of a call to a server").isNotNull();
        callback.run();
    }

    private Phase storedPhase() {
        placement.save();
        return PlacementState.of(stored).phase();
    }

    private ServerHandle handle(String id) {
        ServerSpec spec = new ServerSpec(id, ServerSpec.Type.LOCAL, null, null, null);
        return new ServerHandle(spec, null, new RecordingLauncher(id), callbacks::add, health -> {}, time.clock());
    }

    private final class Leader implements JobPlacement.Context {
        @Override
        public SchedulerClock clock() {
            return time.clock();
        }

        @Override
        public ServerPool servers() {
            return pool;
        }

        @Override
        public Launch launchOf(Workload workload, Resources resources, String cron, String id) {
            return new Launch(workload, resources, Map.of(), Map.of(), cron);
        }

        @Override
        public List<SpecDocument> copiedInto(ServerHandle server) {
            return List.of();
        }

        @Override
        public void store(Workload workload, Assignment assignment) {
            if (!leads) {
                throw new IllegalStateException("fenced");
            }
            stored = assignment;
        }
    }

    private final class RecordingLauncher implements Launcher {
        private final String id;

        RecordingLauncher(String id) {
            this.id = id;
        }

        @Override
        public List<String> initialise() {
            return List.of();
        }

        @Override
        public Survey survey() {
            if (loginFails) {
                calls.add("login " + id);
                throw new FatalException(LaunchCodes.LOGIN, "Refused.", "Mend it.");
            }
            return new Survey(alive, obstacles, memory.get(id), "test");
        }

        @Override
        public void start(Launch launch) {
            calls.add("start " + id);
            if (startFails) {
                throw new IllegalStateException("no room");
            }
        }

        @Override
        public void stop(Workload workload) {
            calls.add("stop " + id);
        }

        @Override
        public void kill(Workload workload) {
            calls.add("kill " + id);
        }

        @Override
        public String log(Workload workload, int lines) {
            return "the last line\n";
        }

        @Override
        public void close() {}
    }
}
