package io.duckula.scheduler.launch;

import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Starts and stops processes on one server. They outlive the console, and any console can find them again, so a launcher
 * remembers nothing about them itself.
 *
 * <p>Safe from any thread. Every call ends in bounded time. It throws {@link RetriableException} if the server cannot be
 * reached, and {@link FatalException} if an operator must act.
 */
public interface Launcher extends AutoCloseable {
    /**
     * What a server has now.
     *
     * @param alive the works whose process or release exists, frozen ones included
     */
    record Survey(Set<Workload> alive, OptionalLong freeMemoryMib) {}

    /** Makes the server able to run jobs, or brings it up to date. Returns a line for each thing found or done. */
    List<String> initialise();

    /** Fails unless the server can run jobs. */
    Survey survey();

    /** Returns once the process exists. One that is alive already is left alone, unless the launcher supervises. */
    void start(Launch launch);

    /** Asks the process to stop cleanly, without waiting. Does nothing if there is none. */
    void stop(Workload work);

    /** Ends the process at once, even a frozen one. Does nothing if there is none. */
    void kill(Workload work);

    /** The end of the log of the current or last process; empty if there is none. */
    String log(Workload work, int lines);

    /** Whether the server itself restarts jobs and keeps their schedules. Starting again then upgrades. */
    default boolean supervises() {
        return false;
    }

    /** Drops connections, and leaves the processes running. */
    @Override
    void close();
}
