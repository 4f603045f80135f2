package io.duckula.scheduler;

import io.duckula.common.fleet.Assignment;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import java.util.Collection;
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

/** Holds the servers, and chooses one for each launch. Only the scheduler's thread uses it. */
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

    /** Applies the current server specs. {@code incomplete} means that some further specs could not be read. */
    void update(List<ServerSpec> declared, boolean incomplete, Set<String> nowDrained) {
        Map<String, ServerSpec> all = new HashMap<>(Map.of(Launchers.CONSOLE_MACHINE.id(), Launchers.CONSOLE_MACHINE));
        declared.forEach(server -> all.put(server.id(), server));
        for (ServerHandle server : List.copyOf(byId.values())) {
            if (!server.spec().equals(all.get(server.id()))) {
                byId.remove(server.id());
                server.close();
            }
        }
        all.forEach((id, server) -> byId.computeIfAbsent(id, unused -> opener.apply(server)));
        defaults = incomplete && declared.isEmpty() ? List.of() : pattern.select(declared);
        drained = nowDrained;
    }

    /** Records the number of jobs on each server, and starts the surveys that are due. */
    void survey(Map<String, Integer> jobsByServer) {
        loads = jobsByServer;
        byId.values().forEach(server -> server.surveyIfDue(loads.containsKey(server.id())));
    }

    /** Returns the process's server; null if it has been deleted or is another console's machine. */
    @Nullable
    ServerHandle of(Assignment.Launched process) {
        ServerHandle server = byId.get(process.server());
        return server != null && Objects.equals(server.machine(), process.machine()) ? server : null;
    }

    Collection<ServerHandle> all() {
        return byId.values();
    }

    /**
     * The servers on which a job may run, whatever their health. Unless a pattern is set, a job keeps to the type of server that
     * it is at home on, so that the first server of another type does not draw it away.
     */
    List<ServerHandle> allowedFor(JobSpec job, @Nullable ServerHandle home) {
        List<String> runOn = job.placement().runOn();
        if (runOn.isEmpty() && !pattern.namesAType() && home != null && !defaults.contains(home.id())) {
            List<ServerHandle> alike = byId.values().stream()
                    .filter(server -> server.spec().type() == home.spec().type())
                    .toList();
            if (alike.stream().anyMatch(server -> !drained.contains(server.id()))) {
                return alike;
            }
        }
        return (runOn.isEmpty() ? defaults : runOn)
                .stream().distinct().map(byId::get).filter(Objects::nonNull).toList();
    }

    /** Whether all of these servers are clusters, which run a schedule themselves as a CronJob. */
    static boolean allSupervise(List<ServerHandle> allowed) {
        return !allowed.isEmpty() && allowed.stream().allMatch(ServerHandle::supervises);
    }

    boolean isStillAllowed(Assignment.Launched process, List<ServerHandle> allowed) {
        return !drained.contains(process.server())
                && allowed.stream().anyMatch(each -> each.id().equals(process.server()));
    }

    /**
     * The best healthy server that is not drained, or null if there is none.
     *
     * @param avoided servers where the job has lately died, the latest last
     */
    @Nullable
    ServerHandle choose(List<ServerHandle> allowed, Resources resources, List<String> avoided) {
        List<ServerHandle> open = allowed.stream()
                .filter(server -> !drained.contains(server.id()))
                .toList();
        if (open.stream().anyMatch(ServerHandle::awaitsFirstSurvey)) {
            return null;
        }
        return open.stream()
                .filter(server -> server.isHealthy() && !server.isTooSmallFor(resources))
                .min(Comparator.comparing(ServerHandle::isSlow)
                        .thenComparing(server -> !server.hasRoomFor(resources))
                        .thenComparing(server -> avoided.indexOf(server.id()))
                        .thenComparing(server -> loads.getOrDefault(server.id(), 0))
                        .thenComparing(server -> -server.freeMemoryMib())
                        .thenComparing(ServerHandle::id))
                .orElse(null);
    }

    /** Counts a job that has been placed on the server since the last survey. */
    void addLoad(ServerHandle server) {
        loads.merge(server.id(), 1, Integer::sum);
    }

    /** Explains why {@link #choose} found no server; null if it is only waiting for a server's first survey. */
    @Nullable
    String whyUnschedulable(List<ServerHandle> allowed, Resources resources) {
        if (allowed.isEmpty()) {
            return "No server suits it. Give it a runOn, or apply a server of the kind that " + StartPattern.KEY
                    + " names.";
        }
        if (allowed.stream().anyMatch(ServerHandle::awaitsFirstSurvey)) {
            return null;
        }
        return "No server can take it. "
                + allowed.stream().map(server -> whyUnusable(server, resources)).collect(Collectors.joining(" "));
    }

    private String whyUnusable(ServerHandle server, Resources resources) {
        String error = server.isTooSmallFor(resources)
                ? "It has less memory than the job's " + resources.memoryMib() + " MiB."
                : Objects.requireNonNullElse(server.error(), "It has not answered yet.");
        return server.spec().key() + (drained.contains(server.id()) ? " is drained." : ": " + error);
    }

    @Override
    public void close() {
        byId.values().forEach(ServerHandle::close);
    }
}
