package io.duckula.scheduler.launch.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.common.Installation;
import io.duckula.common.spec.ClusterAccess;
import io.duckula.common.spec.ClusterAccess.Storage;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.text.PropertiesFile;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.LaunchCodes;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import io.duckula.scheduler.launch.helm.ClusterTools.Outcome;
import io.duckula.scheduler.launch.local.LogFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs each workload as a release of the chart duckula-job. Kubernetes restarts the pods and runs the schedules. */
public final class HelmLauncher implements Launcher {
    private static final Pattern HELM_VERSION = Pattern.compile("v?(\\d{1,4})\\.(\\d{1,4})\\S*");
    private static final String INSTANCE = "app.kubernetes.io/instance";
    private static final String OBJECTS = "deployments,jobs,cronjobs,pods";

    /** Names the Secret from which the console itself has its key. The chart duckula-console sets it. */
    private static final String KEY_SECRET = "DUCKULA_KEY_SECRET";

    /** This is longer than the timeout of any of our Helm calls. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(3);

    private static final int MAX_LOG_BYTES = 4 << 20;

    private final String server;
    private final ClusterAccess cluster;
    private final Installation installation;
    private final SpecStore specs;
    private final ReleaseNames names;
    private final ClusterTools tools;

    public HelmLauncher(ServerSpec server, Installation installation, SpecStore specs) {
        this.server = server.id();
        this.cluster = requireNonNull(server.cluster(), "not a Helm server");
        this.installation = installation;
        this.specs = specs;
        this.names = new ReleaseNames(specs.session().layout().root(), server.id());
        this.tools = new ClusterTools(server.id(), cluster, installation.data().resolve("helm"));
    }

    /** A cluster needs nothing installed, so this only checks: the programs, the permissions and what pods refer to. */
    @Override
    public List<String> initialise() {
        List<String> lines = new ArrayList<>(List.of("Found Helm " + helmVersion() + "."));
        JsonNode version = tools.parse(tools.kubectl("reach the cluster", "version", "--output=json"));
        lines.add("Found Kubernetes " + version.at("/serverVersion/gitVersion").asText() + ".");
        for (String resource : List.of("secrets", "configmaps", "deployments", "jobs", "cronjobs")) {
            requirePermission("create", resource);
        }
        requirePermission("list", "pods");
        for (String secret : cluster.secrets()) {
            tools.kubectl("find a Secret", "get", "secret/" + secret, "--output=name");
            lines.add("Found the Secret " + secret + ".");
        }
        Storage storage = storage();
        if (storage.claim() != null) {
            tools.kubectl("find the claim", "get", "persistentvolumeclaim/" + storage.claim(), "--output=name");
            lines.add("Jobs keep their files on the claim " + storage.claim() + ".");
        } else if (storage.hostPath() != null) {
            lines.add("Jobs keep their files in " + storage.hostPath() + ", which every node must have.");
        } else {
            lines.add("Each job has an empty data folder of its own.");
        }
        return lines;
    }

    private String helmVersion() {
        String version = tools.helm("ask for Helm's version", "version", "--template={{.Version}}")
                .strip();
        Matcher parts = HELM_VERSION.matcher(version);
        int major = parts.matches() ? Integer.parseInt(parts.group(1)) : 0;
        if (major < 3 || (major == 3 && Integer.parseInt(parts.group(2)) < 13)) {
            throw new FatalException(
                    LaunchCodes.CLUSTER_SETUP,
                    "The Helm of server " + server + " is version '" + version + "'.",
                    "Install Helm 3.13 or later.");
        }
        return version;
    }

    private void requirePermission(String verb, String resource) {
        Outcome answer = tools.tryKubectl("auth", "can-i", verb, resource);
        if (answer.output().startsWith("no")) {
            throw new FatalException(
                    LaunchCodes.CLUSTER_SETUP,
                    "The account of server " + server + " may not " + verb + " " + resource + " in its namespace.",
                    "Grant it the Role that the chart duckula-console makes with rbac.create=true.");
        }
        tools.require("check the permissions", answer);
    }

    /** Lists Kubernetes objects rather than Helm releases, so that an object that someone has deleted is recreated. */
    @Override
    public Survey survey() {
        Set<Workload> alive = new HashSet<>();
        Map<Workload, String> obstacles = new HashMap<>();
        AtomicReference<Map<String, String>> warnings = new AtomicReference<>();
        UnaryOperator<String> warningOf = name -> warnings.updateAndGet(read -> read == null ? readWarnings() : read)
                .getOrDefault(name, "");
        list(OBJECTS, "app.kubernetes.io/name=duckula-job").stream()
                .collect(Collectors.groupingBy(
                        object -> object.at("/metadata/labels").path(INSTANCE).asText()))
                .values()
                .stream()
                .map(ReleaseObjects::new)
                .forEach(release -> release.workload(names.owner()).ifPresent(workload -> {
                    alive.add(workload);
                    release.obstacle(warningOf).ifPresent(obstacle -> obstacles.put(workload, obstacle));
                }));
        return new Survey(alive, obstacles, null, cluster.image());
    }

    /** The last warning of each object, by its name. An account that may not list events gets none. */
    private Map<String, String> readWarnings() {
        Map<String, String> byName = new HashMap<>();
        Outcome events = tools.tryKubectl(
                "get",
                "events",
                "--field-selector=type=Warning",
                "--sort-by=.metadata.creationTimestamp",
                "--output=json");
        if (events.exitCode() == 0) {
            tools.parse(events.output())
                    .path("items")
                    .forEach(event ->
                            byName.put(event.at("/involvedObject/name").asText(), ReleaseObjects.describe(event)));
        }
        return byName;
    }

    /** Returns once the cluster has accepted the release. Pods are replaced only if something has changed. */
    @Override
    public void start(Launch launch) {
        Workload workload = launch.workload();
        Map<String, String> plugins = cluster.sendPlugins() ? PluginJars.encode(server, installation, specs) : Map.of();
        String values = ChartValues.of(launch, cluster, storage(), names.owner(), plugins, references(launch));
        Outcome outcome = upgrade(workload, values);
        if (outcome.exitCode() != 0 && outcome.error().contains("another operation")) {
            removeAbandoned(workload);
            outcome = upgrade(workload, values);
        }
        tools.require("start " + workload.job(), outcome);
    }

    /**
     * Finds the existing Secrets that already hold the secret variables. The value must match, because a Secret of the
     * same name in this namespace may belong to another installation.
     */
    private Map<String, String> references(Launch launch) {
        List<String> candidates = new ArrayList<>(cluster.secrets());
        Optional.ofNullable(PropertiesFile.setting(System.getenv(KEY_SECRET))).ifPresent(candidates::add);
        Map<String, String> references = new HashMap<>();
        for (String secret : candidates) {
            JsonNode entries = tools.parse(tools.kubectl(
                            "read a Secret", "get", "secret/" + secret, "--ignore-not-found", "--output=json"))
                    .path("data");
            launch.secrets().forEach((name, value) -> {
                String stored =
                        new String(Base64.getDecoder().decode(entries.path(name).asText()), UTF_8);
                if (entries.has(name) && stored.strip().equals(value)) {
                    references.put(name, secret);
                }
            });
        }
        return references;
    }

    private Outcome upgrade(Workload workload, String values) {
        Path chart = installation.home().resolve("k8s/duckula-job");
        List<String> arguments = new ArrayList<>(
                List.of("upgrade", "--install", names.of(workload), chart.toString(), "--history-max=3"));
        if (cluster.valuesFile() != null) {
            // Helm splits this option at commas unless they are quoted as in CSV.
            arguments.add("--values=\""
                    + cluster.valuesFile().toAbsolutePath().toString().replace("\"", "\"\"") + "\"");
        }
        arguments.add("--values=-");
        return tools.tryHelm(values, arguments);
    }

    /** A killed Helm leaves its release pending, and every later upgrade of it is refused until it is uninstalled. */
    private void removeAbandoned(Workload workload) {
        JsonNode last = tools.parse(tools.helm(
                        "read a release's history", "history", names.of(workload), "--max=1", "--output=json"))
                .path(0);
        OffsetDateTime began = OffsetDateTime.parse(last.path("updated").asText());
        if (began.plus(ABANDONED_AFTER).toInstant().isAfter(Instant.now())) {
            throw new RetriableException(
                    LaunchCodes.CLUSTER_BUSY,
                    "The release " + names.of(workload) + " on server " + server + " is being changed by another Helm.",
                    "Wait; after " + ABANDONED_AFTER.toMinutes() + " minutes it is installed afresh.");
        }
        stop(workload);
    }

    @Override
    public void stop(Workload workload) {
        // Helm's --ignore-not-found would also hide that it may not read the release.
        Outcome outcome = tools.tryHelm("", List.of("uninstall", names.of(workload)));
        if (!outcome.error().contains("release: not found")) {
            tools.require("stop " + workload.job(), outcome);
        }
    }

    @Override
    public void kill(Workload workload) {
        stop(workload);
        tools.kubectl(
                "end the pods of " + workload.job(),
                "delete",
                OBJECTS,
                "--selector=" + INSTANCE + "=" + names.of(workload),
                "--now",
                "--wait=false");
    }

    /** Returns the log of the newest pod or, if that pod is pending, the reason. */
    @Override
    public String log(Workload workload, int lines) {
        JsonNode pod = new ReleaseObjects(list("pods", INSTANCE + "=" + names.of(workload)))
                .newest("Pod")
                .orElse(null);
        if (pod == null) {
            return "";
        }
        String name = ReleaseObjects.name(pod);
        if (ReleaseObjects.isPending(pod)) {
            List<String> reasons = pod.path("status").findValuesAsText("message");
            return ("The pod " + name + " has not started. " + String.join(" ", reasons)).strip() + "\n";
        }
        List<String> logs =
                List.of("logs", name, "--container=job", "--tail=" + lines, "--limit-bytes=" + MAX_LOG_BYTES);
        String current = tools.kubectl("fetch the log of " + workload.job(), logs.toArray(String[]::new));
        JsonNode container = pod.at("/status/containerStatuses/0");
        // The cause of a restart is in the log of the container before.
        if (container.path("restartCount").asInt() == 0
                || !container.path("state").has("running")) {
            return current;
        }
        return LogFile.lastLines(
                tools.tryKubectl(Stream.concat(logs.stream(), Stream.of("--previous"))
                                        .toArray(String[]::new))
                                .output()
                        + current,
                lines);
    }

    private List<JsonNode> list(String resources, String selector) {
        return tools.parse(tools.kubectl(
                        "list the " + resources, "get", resources, "--selector=" + selector, "--output=json"))
                .path("items")
                .valueStream()
                .toList();
    }

    private Storage storage() {
        return ChartValues.storage(cluster, System.getenv(), installation);
    }

    @Override
    public boolean supervises() {
        return true;
    }

    @Override
    public void close() {
        // Each call has its own process, so nothing stays open.
    }
}
