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
import java.util.stream.Stream;

/**
 * Which faults a seed brings in each phase.
 *
 * @param slowdown how many times slower the writes are between bursts, where they add to the rows that every later repair reads
 */
record Plan(long seed, int slowdown, Map<Phase, List<Burst>> bursts) {
    private static final List<Job> IN_DUMP =
            List.of(Job.SEARCH_DUMP, Job.CACHE_DUMP, Job.BUS_DUMP, Job.SEARCH, Job.CACHE, Job.BUS, Job.RELAY);
    private static final List<Job> AFTER_DUMP =
            Stream.of(Job.values()).filter(job -> !Job.DUMPS.contains(job)).toList();

    /**
     * Faults that overlap. The jobs recover before the next burst.
     *
     * @param splitsJobs whether one job is driven to the source's other server, while the rest can stay where they are
     */
    record Burst(List<Ambush> ambushes, boolean splitsJobs, List<Fault> faults) {}

    /** A job is struck while the link to its target is bad, so that it holds changes that are not acknowledged. */
    record Ambush(Fault ofLink, Fault ofJob, Job job) {}

    /** Every kind of fault, in one burst for each phase. */
    static Plan brief() {
        return new Plan(
                0,
                5,
                Map.of(
                        Phase.DUMP,
                        burst(
                                new Ambush(STALL_LINK, FREEZE_JOB, Job.BUS_DUMP),
                                true,
                                Fault.STOP_REDIS,
                                Fault.STOP_KAFKA,
                                Fault.TRUNCATE,
                                Fault.ADD_DEFAULT),
                        Phase.LIVE,
                        List.of(
                                new Burst(List.of(), false, List.of(Fault.PURGE_LOG)),
                                new Burst(
                                        List.of(new Ambush(STALL_LINK, KILL_JOB, Job.COPY)),
                                        false,
                                        List.of(
                                                Fault.STOP_ELASTICSEARCH,
                                                Fault.FREEZE_CONSOLE,
                                                Fault.STOP_POSTGRES,
                                                Fault.EMPTY_TARGET,
                                                Fault.CASCADE_OR_REWRITE))),
                        Phase.DDL,
                        burst(
                                new Ambush(CUT_LINK, KILL_JOB, Job.RELAY),
                                false,
                                Fault.FAIL_OVER_SOURCE,
                                Fault.UNWRITABLE_DATA,
                                Fault.EXPIRE_SESSIONS,
                                Fault.STOP_COPY,
                                Fault.DROP_TABLE,
                                Fault.DROP_PARTITION),
                        Phase.REINDEX,
                        burst(
                                new Ambush(CUT_LINK, FREEZE_JOB, Job.SEARCH),
                                false,
                                Fault.RESTART_SOURCE,
                                Fault.STOP_ZOOKEEPER,
                                Fault.KILL_CONSOLE,
                                Fault.EDIT_FILTER)));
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
                turn.add(pick(Fault.OUTAGES, 4 * seed + 3L * phase.ordinal() + i));
            }
            Collections.shuffle(turn, random);
            long round = seed + phase.ordinal();
            Ambush ambush = new Ambush(
                    pick(List.of(STALL_LINK, CUT_LINK), round),
                    pick(List.of(KILL_JOB, KILL_JOB, FREEZE_JOB), round),
                    pick(phase == Phase.DUMP ? IN_DUMP : AFTER_DUMP, seed + 3L * phase.ordinal()));
            List<Fault> drifts = new ArrayList<>(Fault.DRIFTS);
            Collections.shuffle(drifts, random);
            List<Burst> series = new ArrayList<>();
            if (phase == Phase.DUMP && seed % 2 == 0) {
                series.add(new Burst(List.of(), true, List.of()));
            }
            if (round % 4 == 1) {
                series.add(new Burst(List.of(), false, List.of(Fault.PURGE_LOG)));
            }
            series.add(new Burst(List.of(ambush), false, together(turn.subList(0, 1), drifts.subList(0, 3))));
            series.add(new Burst(List.of(), false, together(turn.subList(1, 4), drifts.subList(3, drifts.size()))));
            bursts.put(phase, series);
        }
        return new Plan(seed, 1, bursts);
    }

    private static List<Fault> together(List<Fault> outages, List<Fault> drifts) {
        return Stream.of(outages, drifts, List.of(KILL_JOB, KILL_JOB, FREEZE_JOB, FREEZE_JOB))
                .flatMap(List::stream)
                .toList();
    }

    private static <T> T pick(List<T> choices, long turn) {
        return choices.get(Math.floorMod(turn, choices.size()));
    }
}
