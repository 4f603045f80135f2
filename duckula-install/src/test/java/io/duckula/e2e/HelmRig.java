package io.duckula.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.common.Installation;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.engine.SpecText;
import io.duckula.sandbox.KubernetesServer;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import io.duckula.scheduler.launch.helm.HelmLauncher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A namespace, a ZooKeeper root and a data folder of their own, with a server {@code k} that leads to the namespace. */
final class HelmRig implements AutoCloseable {
    static final String KEY = "a key that only this test's pods and specs share";

    final String namespace = SharedServers.uniqueName("ns");
    final Installation installation;
    final Map<String, String> server = new LinkedHashMap<>();
    final Map<String, String> environment = new LinkedHashMap<>();
    final Map<String, String> secrets = new LinkedHashMap<>(Map.of("DUCKULA_SECRET_KEY", KEY));
    final SpecStore specs;

    private final KubernetesServer cluster;
    private final Path folder;
    private final Plugins plugins = Plugins.load(List.of(Duckula.HOME.resolve("plugins")));

    HelmRig(KubernetesServer cluster, Path folder) {
        this.cluster = cluster;
        this.folder = folder;
        installation = new Installation(Duckula.HOME, folder.resolve("console"));
        environment.put("zk", SharedServers.zookeeper().address());
        environment.put("rootpath", "/" + namespace);
        specs = new SpecStore(
                ZooKeeperSession.open(
                        ZooKeeperSettings.of(SharedServers.zookeeper().address(), "/" + namespace)
                                .withKey(new Secrets(secrets, installation.data()))),
                new Secrets(secrets, installation.data()));
        server.put("image", "duckula:1");
        server.put("namespace", namespace);
        server.put("kubeconfig", cluster.kubeconfig().toString());
        server.put("helm", KubernetesServer.helmProgram().toString());
        server.put("kubectl", cluster.kubectlProgram().toString());
        cluster.kubectl("""
                apiVersion: v1
                kind: Namespace
                metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}
                """.formatted(namespace), "create", "-f", "-");
    }

    void apply(String yaml) {
        new Engine(specs, plugins, installation).apply().run(List.of(new SpecText("specs", yaml)), false);
    }

    /** Registers a plugin without loading it. */
    void register(String id, Path path) {
        specs.save(
                specs.snapshot(),
                List.of(new SpecDocument(new SpecKey(Kind.PLUGIN, id), Map.of("path", path.toString()))));
    }

    /** A launcher for the server as it is now. It holds nothing that needs closing. */
    Launcher launcher() {
        StringBuilder yaml = new StringBuilder("kind: server\nid: k\ntype: helm\n");
        server.forEach((member, value) -> yaml.append(member + ": '" + value + "'\n"));
        apply(yaml.toString());
        return new HelmLauncher(specs.get(ServerSpec.class, "k"), installation, specs);
    }

    Launch launch(Workload work, @Nullable String schedule) {
        return new Launch(work, new Resources(1024, 500), Map.copyOf(environment), Map.copyOf(secrets), schedule);
    }

    String kubectl(String input, String... arguments) {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.add("--namespace=" + namespace);
        return cluster.kubectl(input, all.toArray(String[]::new));
    }

    List<JsonNode> list(String resources) {
        List<JsonNode> items = new ArrayList<>();
        FoldedTables.parse(kubectl("", "get", resources, "-o", "json"))
                .path("items")
                .forEach(items::add);
        return items;
    }

    List<JsonNode> workloads() {
        return list("deployments,jobs,cronjobs");
    }

    static String chart(String name) {
        return Duckula.HOME.resolve("k8s").resolve(name).toString();
    }

    /** The pod template of a Deployment, a Job or a CronJob. */
    static JsonNode template(JsonNode workload) {
        return workload.at(
                workload.path("spec").has("jobTemplate") ? "/spec/jobTemplate/spec/template" : "/spec/template");
    }

    /** The pod of the only workload. */
    PodOnLoopback pod() throws IOException {
        List<JsonNode> workloads = workloads();
        if (workloads.size() != 1) {
            throw new AssertionError("Expected one workload: " + workloads);
        }
        return new PodOnLoopback(
                cluster, namespace, template(workloads.get(0)).get("spec"), Files.createTempDirectory(folder, "pod"));
    }

    @Override
    public void close() {
        specs.session().close();
    }
}
