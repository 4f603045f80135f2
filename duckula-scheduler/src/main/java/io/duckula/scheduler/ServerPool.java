package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.ServerSpec;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All servers, and the choice among them. Only the scheduler's thread uses it. */
final class ServerPool implements AutoCloseable {
    private final StartPattern pattern;
    private final Function<ServerSpec, ServerHandle> opener;
    private final Map<String, ServerHandle> byId = new TreeMap<>();
    private List<String> defaults = List.of();
    private Set<String> drained = Set.of();
    private Map<String, Integer> loads = new HashMap<>();

    ServerPool(StartPattern pattern, Function<ServerSpec, ServerHandle> opener) {
        this.pattern = pattern;
        this.opener = opener;
    }

    /** {@code incomplete} says that there are further servers, whose specs cannot be read. */
    void update(List<ServerSpec> declared, boolean incomplete, Set<String> nowDrained) {
        Map<String, ServerSpec> all = new HashMap<>(Map.of(Launchers.CONSOLE_MACHINE.id(), Launchers.CONSOLE_MACHINE));
        declared.forEach(server -> all.put(server.id(), server));
        for (ServerHandle station : List.copyOf(byId.values())) {
            if (!station.spec().equals(all.get(station.id()))) {
                byId.remove(station.id());
                station.close();
            }
        }
        all.forEach((id, server) -> byId.computeIfAbsent(id, unused -> opener.apply(server)));
        defaults = incomplete && declared.isEmpty() ? List.of() : pattern.select(declared);
        drained = nowDrained;
    }

    /** Takes the number of jobs on each server, and asks those whose turn it is. */
    void survey(Map<String, Integer> jobsByServer) {
        loads = jobsByServer;
        byId.values().forEach(station -> station.surveyIfDue(loads.containsKey(station.id())));
    }

    /** Null if this console cannot reach the place of the process. */
    @Nullable
    ServerHandle of(Assignment.Launched process) {
        ServerHandle station = byId.get(process.server());
        return station != null && Objects.equals(station.machine(), process.machine()) ? station : null;
    }

    /** The servers on which a job may run, whatever their health. */
    List<ServerHandle> allowedFor(JobSpec job) {
        List<String> runOn = job.placement().runOn();
        return (runOn.isEmpty() ? defaults : runOn)
                .stream().distinct().map(byId::get).filter(Objects::nonNull).toList();
    }

    /** Whether these keep a schedule themselves. */
    static boolean allSupervise(List<ServerHandle> allowed) {
        return !allowed.isEmpty() && allowed.stream().allMatch(ServerHandle::supervises);
    }

    boolean mayStay(Assignment.Launched process, List<ServerHandle> allowed) {
        return !isDrained(process.server())
                && allowed.stream().anyMatch(each -> each.id().equals(process.server()));
    }

    private boolean isDrained(String server) {
        return drained.contains(server);
    }

    /**
     * The best healthy server that is not drained, or null if there is none.
     *
     * @param avoided servers where the job has lately died, the latest last
     */
    @Nullable
    ServerHandle choose(List<ServerHandle> allowed, List<String> avoided) {
        List<ServerHandle> open =
                allowed.stream().filter(station -> !isDrained(station.id())).toList();
        if (open.stream().anyMatch(ServerHandle::isAboutToAnswer)) {
            return null;
        }
        return open.stream()
                .filter(ServerHandle::isHealthy)
                .min(Comparator.comparing(ServerHandle::isSlow)
                        .thenComparing(station -> avoided.indexOf(station.id()))
                        .thenComparing(station -> loads.getOrDefault(station.id(), 0))
                        .thenComparing(station -> -station.freeMemoryMib())
                        .thenComparing(ServerHandle::id))
                .orElse(null);
    }

    /** Counts a job that has been put there since the last survey. */
    void addLoad(ServerHandle station) {
        loads.merge(station.id(), 1, Integer::sum);
    }

    /** Why {@link #choose} found nothing; null if it only waits for a first answer. */
    @Nullable
    String whyNone(List<ServerHandle> allowed) {
        if (allowed.isEmpty()) {
            return "No server suits it. Give it a runOn, or apply a server of the kind that " + StartPattern.KEY
                    + " names.";
        }
        if (allowed.stream().anyMatch(ServerHandle::isAboutToAnswer)) {
            return null;
        }
        return "No server can take it. "
                + allowed.stream()
                        .map(station -> station.spec().key()
                                + (isDrained(station.id())
                                        ? " is drained."
                                        : ": "
                                                + Objects.requireNonNullElse(
                                                        station.error(), "It has not answered yet.")))
                        .collect(Collectors.joining(" "));
    }

    @Override
    public void close() {
        byId.values().forEach(ServerHandle::close);
    }
}
