package io.duckula.faults;

import static io.duckula.faults.Fault.CUT_LINK;
import static io.duckula.faults.Fault.FREEZE_JOB;
import static io.duckula.faults.Fault.KILL_JOB;
import static io.duckula.faults.Fault.STALL_LINK;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Which faults a seed brings in each phase. */
record Plan(long seed, Map<Phase, List<Burst>> bursts) {
    private static final List<Job> IN_DUMP =
            List.of(Job.SEARCH_DUMP, Job.CACHE_DUMP, Job.BUS_DUMP, Job.SEARCH, Job.RELAY);
    private static final List<Job> AFTER_DUMP = List.of(Job.CACHE, Job.SEARCH, Job.BUS, Job.CACHE, Job.RELAY);

    /**
     * Faults that overlap. The jobs recover before the next burst.
     *
     * @param splitsJobs whether one job is driven to the other MySQL server, while the rest can stay where they are
     */
    record Burst(List<Ambush> ambushes, boolean splitsJobs, List<Fault> faults) {}

    /** A job is struck while the link to its target is bad, so that it holds changes that are not acknowledged. */
    record Ambush(Fault ofLink, Fault ofJob, Job job) {}

    /** Every kind of fault, in one burst for each phase. */
    static Plan brief() {
        return new Plan(
                0,
                Map.of(
                        Phase.DUMP,
                        burst(
                                new Ambush(STALL_LINK, FREEZE_JOB, Job.BUS_DUMP),
                                true,
                                Fault.STOP_REDIS,
                                Fault.STOP_KAFKA),
                        Phase.LIVE,
                        burst(
                                new Ambush(STALL_LINK, KILL_JOB, Job.CACHE),
                                false,
                                Fault.STOP_ELASTICSEARCH,
                                Fault.FREEZE_CONSOLE),
                        Phase.DDL,
                        burst(
                                new Ambush(CUT_LINK, KILL_JOB, Job.RELAY),
                                false,
                                Fault.FAIL_OVER_MYSQL,
                                Fault.UNWRITABLE_DATA,
                                Fault.EXPIRE_SESSIONS),
                        Phase.REINDEX,
                        burst(
                                new Ambush(CUT_LINK, FREEZE_JOB, Job.SEARCH),
                                false,
                                Fault.RESTART_MYSQL,
                                Fault.STOP_ZOOKEEPER,
                                Fault.KILL_CONSOLE)));
    }

    private static List<Burst> burst(Ambush ambush, boolean splitsJobs, Fault... faults) {
        return List.of(new Burst(List.of(ambush), splitsJobs, List.of(faults)));
    }

    /** The kinds take turns, so any four seeds in a row bring every kind in every phase. */
    static Plan full(long seed) {
        Random random = new Random(seed);
        Map<Phase, List<Burst>> bursts = new EnumMap<>(Phase.class);
        for (Phase phase : Phase.values()) {
            List<Fault> turn = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                turn.add(pick(List.of(Fault.values()), 4 * seed + 3L * phase.ordinal() + i));
            }
            Collections.shuffle(turn, random);
            long round = seed + phase.ordinal();
            Ambush ambush = new Ambush(
                    pick(List.of(STALL_LINK, CUT_LINK), round),
                    pick(List.of(KILL_JOB, KILL_JOB, FREEZE_JOB), round),
                    pick(phase == Phase.DUMP ? IN_DUMP : AFTER_DUMP, round));
            List<Burst> series = new ArrayList<>();
            if (phase == Phase.DUMP && seed % 2 == 0) {
                series.add(new Burst(List.of(), true, List.of()));
            }
            series.add(new Burst(List.of(ambush), false, turn.subList(0, 1)));
            series.add(new Burst(List.of(), false, turn.subList(1, 4)));
            bursts.put(phase, series);
        }
        return new Plan(seed, bursts);
    }

    private static <T> T pick(List<T> choices, long turn) {
        return choices.get(Math.floorMod(turn, choices.size()));
    }
}
