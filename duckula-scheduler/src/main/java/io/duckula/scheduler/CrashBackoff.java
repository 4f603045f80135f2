package io.duckula.scheduler;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The delay before a crashed workload is launched again. The first crash costs none, the second one second, and each
 * further one doubles it, up to five minutes. Times are milliseconds since the epoch.
 *
 * @param crashes how many launches in a row have crashed
 * @param servers where they crashed, the latest last. This is not stored, so a new leader begins with none
 */
record CrashBackoff(int crashes, long notBefore, List<String> servers) {
    static final CrashBackoff NONE = new CrashBackoff(0, 0, List.of());

    private static final Duration STABLE_AFTER = Duration.ofMinutes(1);
    private static final Duration MAX_DELAY = Duration.ofMinutes(5);

    boolean isActive(long now) {
        return now < notBefore;
    }

    CrashBackoff afterCrash(String server, long now) {
        long delay = crashes == 0 ? 0 : Math.min(MAX_DELAY.toMillis(), 1000L << Math.min(crashes - 1, Short.SIZE));
        return new CrashBackoff(
                crashes + 1,
                now + delay,
                Stream.concat(servers.stream().filter(each -> !each.equals(server)), Stream.of(server))
                        .toList());
    }

    /** Resets the count once a process has run for a minute, unless a failed upgrade was counted after its launch. */
    CrashBackoff afterUptime(long launchedAt, long now) {
        return now - launchedAt > STABLE_AFTER.toMillis() && notBefore <= launchedAt
                ? new CrashBackoff(0, notBefore, List.of())
                : this;
    }
}
