package io.duckula.scheduler.launch;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops processes on one server. They outlive the console, and any console can find them again, so a launcher
 * remembers nothing about them itself.
 *
 * <p>Thread-safe. Every call ends in bounded time. It throws {@link RetriableException} if the server cannot be
 * reached, and {@link FatalException} if an operator must act.
 */
public interface Launcher extends AutoCloseable {
    /**
     * What is running on a server at one moment.
     *
     * @param alive the workloads whose process or release exists, frozen ones included
     * @param obstacles what keeps some of them from working, if the server knows
     * @param memory null if the server is no single machine
     * @param version of duckula that a job would be started from, or the name of its image
     */
    record Survey(
            Set<Workload> alive,
            Map<Workload, String> obstacles,
            @Nullable Memory memory,
            String version) {}

    /** A machine's memory. */
    record Memory(long freeMib, long totalMib) {
        /** Reads the text of /proc/meminfo; null if that lacks the figures. */
        public static @Nullable Memory parse(String meminfo) {
            Matcher found = Pattern.compile("(?s)MemTotal: +(\\d+) kB.*MemAvailable: +(\\d+) kB")
                    .matcher(meminfo);
            return found.find()
                    ? new Memory(Long.parseLong(found.group(2)) >> 10, Long.parseLong(found.group(1)) >> 10)
                    : null;
        }
    }

    /** Makes the server able to run jobs, or brings it up to date. Returns a line for each thing found or done. */
    List<String> initialise();

    /** Fails unless the server can run jobs. */
    Survey survey();

    /** Returns once the process exists. A running process is left alone, but a cluster upgrades its release. */
    void start(Launch launch);

    /** Asks the process to stop cleanly, without waiting. Does nothing if there is none. */
    void stop(Workload workload);

    /** Ends the process at once, even a frozen one. Does nothing if there is none. */
    void kill(Workload workload);

    /** The end of the log of the current or last process; empty if there is none. */
    String log(Workload workload, int lines);

    /** Whether the server restarts jobs and runs their schedules itself, as Kubernetes does. */
    default boolean supervises() {
        return false;
    }

    /** Drops connections, and leaves the processes running. */
    @Override
    void close();
}
