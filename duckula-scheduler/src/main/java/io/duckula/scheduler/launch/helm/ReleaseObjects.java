package io.duckula.scheduler.launch.helm;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.scheduler.launch.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Kubernetes objects of one release, and what their conditions say. */
record ReleaseObjects(List<JsonNode> objects) {
    /** The states through which every pod passes as it starts. */
    private static final Set<String> ORDINARY = Set.of("ContainerCreating", "PodInitializing");

    /** How a verify exits that has found differences, which is its result. */
    private static final String DIFFERENCES = "exit code 3 ";

    /** The workload, if the release is of this owner and has more than pods left. */
    Optional<Workload> workload(String owner) {
        return objects.stream()
                .filter(object -> object.at("/metadata/labels")
                        .path("duckula.io/owner")
                        .asText()
                        .equals(owner))
                .map(object -> object.at("/metadata/annotations"))
                .flatMap(annotations -> {
                    String action = annotations.path("duckula.io/action").asText();
                    return Workload.labelled(
                            action.equals("run")
                                    ? annotations.path("duckula.io/kind").asText()
                                    : action,
                            annotations.path("duckula.io/id").asText())
                            .stream();
                })
                .findFirst();
    }

    /** Creation times are ISO text in UTC, so they sort chronologically. */
    Optional<JsonNode> newest(String kind) {
        return objects.stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .max(Comparator.comparing(
                        object -> object.at("/metadata/creationTimestamp").asText()));
    }

    /**
     * What keeps the workload from working, as far as the cluster knows.
     *
     * @param warningOf gives the last warning among the events of the object with this name, or an empty text
     */
    Optional<String> obstacle(UnaryOperator<String> warningOf) {
        Optional<JsonNode> job = newest("Job");
        Optional<String> failed = job.flatMap(each -> condition(each, "Failed", "True"));
        if (failed.isPresent()) {
            return failed.filter(reason -> !reason.contains(DIFFERENCES))
                    .map(reason -> "Its Job has failed. " + reason
                            + newest("Pod").map(ReleaseObjects::lastEnd).orElse(""));
        }
        if (job.flatMap(each -> condition(each, "Complete", "True")).isPresent()) {
            return Optional.empty();
        }
        // A Job that may not make its pod, as under a quota, says so only in an event.
        Optional<String> refused = job.filter(each -> each.at("/status/active").asInt() == 0)
                .map(each -> warningOf.apply(name(each)))
                .filter(warning -> !warning.isEmpty());
        return newest("Deployment")
                .flatMap(deployment -> condition(deployment, "ReplicaFailure", "True"))
                .or(() -> refused)
                .map(reason -> "Its pod cannot be created. " + reason)
                .or(() -> newest("Pod").flatMap(pod -> ofPod(pod, warningOf)));
    }

    private static Optional<String> ofPod(JsonNode pod, UnaryOperator<String> warningOf) {
        JsonNode waiting = pod.at("/status/containerStatuses/0/state/waiting");
        return condition(pod, "PodScheduled", "False")
                .or(() -> Optional.of(waiting)
                        .filter(state -> state.has("reason")
                                && !ORDINARY.contains(state.path("reason").asText()))
                        .map(ReleaseObjects::describe))
                .or(() -> Optional.of(pod)
                        .filter(ReleaseObjects::isPending)
                        .map(each -> warningOf.apply(name(each)))
                        .filter(warning -> !warning.isEmpty()))
                .map(reason -> "Its pod " + name(pod) + " does not run. " + reason + lastEnd(pod));
    }

    private static String lastEnd(JsonNode pod) {
        JsonNode ended = pod.at("/status/containerStatuses/0").findPath("terminated");
        return ended.isMissingNode()
                ? ""
                : " It last ended with the code " + ended.path("exitCode") + ". " + describe(ended);
    }

    private static Optional<String> condition(JsonNode object, String type, String status) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(each -> each.path("type").asText().equals(type)
                        && each.path("status").asText().equals(status))
                .map(ReleaseObjects::describe)
                .findFirst();
    }

    /** Of a condition, a container's state or an event. */
    static String describe(JsonNode state) {
        return Stream.of("reason", "message")
                .map(field -> state.path(field).asText().strip())
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(": "))
                .replaceFirst("\\.?\\z", ".");
    }

    static boolean isPending(JsonNode pod) {
        return pod.at("/status/phase").asText().equals("Pending");
    }

    static String name(JsonNode object) {
        return object.at("/metadata/name").asText();
    }
}
