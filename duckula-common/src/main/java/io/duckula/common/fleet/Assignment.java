package io.duckula.common.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the leading scheduler knows of one job or scheduled verify, and that its successor needs. Times are
 * milliseconds since the epoch.
 *
 * @param current the process that is meant to run
 * @param retiring earlier ones that may still exist
 * @param last the latest of them all, whose server has the log
 * @param order the start to which {@code crashes}, {@code notBefore} and {@code failed} belong
 * @param crashes how many launches in a row ended early
 * @param failed whether the job has failed on a server that would itself start it again
 * @param problem why the job does not run, or not where it should
 * @param outcome what the last scheduled verify found
 */
public record Assignment(
        @Nullable Launched current,
        List<Launched> retiring,
        @Nullable Launched last,
        @Nullable String order,
        int crashes,
        long notBefore,
        boolean failed,
        @Nullable String problem,
        @Nullable Due due,
        @Nullable String outcome) {
    public static final Assignment NONE = new Assignment(null, List.of(), null, null, 0, 0, false, null, null, null);

    /**
     * A process, or a release in a cluster.
     *
     * @param machine for a local server, the console's host and data folder, since no other console can reach it there
     * @param fingerprint of what it was launched with
     * @param since when it was launched or, if it is retiring, told to stop
     * @param arrived whether it has been seen at the job's lock or, if it needs none, its launch has succeeded
     */
    public record Launched(
            String id, String server, @Nullable String machine, String fingerprint, long since, boolean arrived) {
        public Launched arrive() {
            return new Launched(id, server, machine, fingerprint, since, true);
        }

        public Launched at(long time) {
            return new Launched(id, server, machine, fingerprint, time, arrived);
        }
    }

    /** When a cron expression next fires. */
    public record Due(String schedule, long at) {}

    public boolean isOn(String server) {
        return current != null && current.server().equals(server);
    }
}
