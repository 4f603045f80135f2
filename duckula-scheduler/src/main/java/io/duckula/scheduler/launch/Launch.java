package io.duckula.scheduler.launch;

import io.duckula.common.spec.Resources;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A request to start a process.
 *
 * @param environment the variables with ZooKeeper's address and the launch's id
 * @param secrets further variables, which must reach no command line, log or file that others can read
 * @param schedule a cron expression in UTC, given only to a launcher that {@link Launcher#supervises}; null to start now
 */
public record Launch(
        Workload workload,
        Resources resources,
        Map<String, String> environment,
        Map<String, String> secrets,
        @Nullable String schedule) {
    /** The option that limits the JVM's heap to what the resources allow. */
    public String heapOption() {
        return "-Xmx" + resources.heapMib() + "m";
    }

    /** The environment, with the heap's limit among the JVM's options. The caller may modify the map. */
    public Map<String, String> environmentWithHeap() {
        Map<String, String> all = new TreeMap<>(environment);
        all.merge("DUCKULA_JAVA_OPTS", heapOption(), (given, heap) -> given + " " + heap);
        return all;
    }

    @Override
    public String toString() {
        return workload.toString();
    }
}
