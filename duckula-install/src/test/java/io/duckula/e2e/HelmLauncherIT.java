package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.testing.SharedServers;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Helm launcher and the packaged charts, on a real API server without nodes. */
class HelmLauncherIT extends HelmTests {
    private static final Workload TASK = Workload.run(new SpecKey(Kind.TASK, "t"));
    private static final SpecKey DUMP = new SpecKey(Kind.DUMP, "d");
    private static final int PLUGIN_LIMIT = 320 << 10;

    @ParameterizedTest
    @CsvSource({
        "TASK, 0123, RUN, , Deployment",
        "CONSUMER, no, RUN, , Deployment",
        "DUMP, Full_订单.2026, RUN, , Job",
        "DUMP, 1e3, VERIFY, , Job",
        "DUMP, a123456789b123456789c123456789d123456789e123456789f123456789g123, RUN, */5 * * * *, CronJob",
        "DUMP, null, VERIFY, 0 3 * * 1, CronJob",
        "OFFLINE, a123456789b123456789c123456789d123456789e123456789f123456789g123, RUN, , Job"
    })
    void installsUpgradesAndRemoves(
            Kind kind, String id, Workload.Action action, @Nullable String schedule, String becomes) {
        Workload work = new Workload(new SpecKey(kind, id), action);
        Launcher launcher = rig.launcher();

        launcher.start(rig.launch(work, schedule));

        assertThat(launcher.survey().alive()).containsExactly(work);
        JsonNode installed = rig.workloads().get(0);
        JsonNode container = HelmRig.template(installed).at("/spec/containers/0");
        assertThat(installed.get("kind").asText()).isEqualTo(becomes);
        assertThat(installed.at("/spec/schedule").textValue()).isEqualTo(schedule);
        assertThat(container.get("args")).map(JsonNode::textValue).isEqualTo(work.arguments());
        assertThat(container.at("/resources/limits")).hasToString("{\"cpu\":\"500m\",\"memory\":\"1Gi\"}");
        assertThat(container.at("/securityContext/readOnlyRootFilesystem").asBoolean())
                .isTrue();
        // The namespace admits only pods that meet the restricted standard.
        assertThat(rig.kubectl(podOf(installed, "p").toString(), "create", "--dry-run=server", "-f", "-"))
                .contains("created");

        rig.server.put("image", "duckula:2");
        rig.launcher().start(rig.launch(work, schedule));

        assertThat(rig.workloads())
                .map(workload -> HelmRig.template(workload)
                        .at("/spec/containers/0/image")
                        .asText())
                .containsExactly("duckula:2");

        launcher.stop(work);

        assertThat(rig.list("deployments,jobs,cronjobs,secrets,configmaps")).isEmpty();
    }

    @Test
    void theRenderedContainersRunATaskADumpAndAVerify() throws Exception {
        MysqlServer mysql = SharedServers.mysql();
        String source = Tails.newDatabase(mysql);
        String target = Tails.newDatabase(mysql);
        mysql.execute("CREATE TABLE " + source + ".a (id INT PRIMARY KEY)");
        mysql.execute("INSERT INTO " + source + ".a VALUES (1)");
        mysql.execute("CREATE USER " + source + " IDENTIFIED BY 'only-encrypted'");
        mysql.execute("GRANT ALL ON *.* TO " + source);
        rig.apply("""
                - {kind: instance, id: i, host: '%1$s', user: %2$s, password: only-encrypted}
                - {kind: middleware, id: m, type: jdbc, url: 'jdbc:mysql://%1$s/%3$s', user: root, createTables: true}
                - {kind: task, id: t, instance: i, middleware: m, rules: '%2$s`a`{}'}
                - {kind: dump, id: d, task: t}
                """.formatted(mysql.address(), source, target));
        Launcher launcher = rig.launcher();

        launcher.start(rig.launch(TASK, null));
        try (PodOnLoopback pod = rig.pod()) {
            Duckula.Running task = pod.start().awaitStderr("Reading MySQL");
            mysql.execute("INSERT INTO " + source + ".a VALUES (2)");
            await().atMost(TaskRig.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> mysql.query("SELECT id FROM " + target + ".a").size() == 1);
            await().atMost(TaskRig.PATIENCE).until(() -> pod.probe("readinessProbe") == 200);
            assertThat(pod.probe("livenessProbe")).isEqualTo(200);
            task.sigterm().assertSuccess();
        }
        launcher.stop(TASK);

        for (Workload work : List.of(Workload.run(DUMP), new Workload(DUMP, Workload.Action.VERIFY))) {
            launcher.start(rig.launch(work, work.action() == Workload.Action.RUN ? null : "0 3 * * *"));
            try (PodOnLoopback pod = rig.pod()) {
                pod.start().awaitExit().assertSuccess();
            }
            launcher.stop(work);
            assertThat(mysql.query("SELECT id FROM " + target + ".a")).hasSize(2);
        }
    }

    @Test
    void textStaysTextAndSecretsStayInTheSecret() throws IOException {
        Map<String, String> texts = Map.of(
                "LINES", "a: b\n---\n- {{ .Release.Name }} # \"c\" \\ 'd'\r\n",
                "DOLLARS", "$(zk) $$ ${x}",
                "SIGNS", "张\uD83D\uDE00\u2028\t<&>",
                "NUMBER", "0123",
                "y", "no",
                "EMPTY", "");
        rig.environment.putAll(texts);
        texts.forEach((name, text) -> rig.secrets.put("SECRET_" + name, text));
        rig.secrets.put("CONTROLS", "\u0001\u007f\u0085\ufeff");
        rig.server.put("zk", "zk.inside:2181");

        rig.launcher().start(rig.launch(TASK, null));

        try (PodOnLoopback pod = rig.pod()) {
            assertThat(pod.environment)
                    .containsAllEntriesOf(texts)
                    .containsAllEntriesOf(rig.secrets)
                    .containsEntry("zk", "zk.inside:2181")
                    .containsEntry("DUCKULA_JAVA_OPTS", "-Xmx512m");
        }
        assertThat(rig.workloads().toString()).doesNotContain(HelmRig.KEY).contains("$$(zk)");
    }

    @Test
    void aJobIsReplacedOnlyByAChange() {
        Launcher launcher = rig.launcher();
        launcher.start(rig.launch(Workload.run(DUMP), null));
        JsonNode first = rig.workloads().get(0).at("/metadata/uid");

        launcher.start(rig.launch(Workload.run(DUMP), null));
        assertThat(rig.workloads()).map(job -> job.at("/metadata/uid")).containsExactly(first);

        rig.secrets.put("TOKEN", "new");
        launcher.start(rig.launch(Workload.run(DUMP), null));
        assertThat(rig.workloads())
                .map(job -> job.at("/metadata/uid"))
                .hasSize(1)
                .doesNotContain(first);

        launcher.start(rig.launch(Workload.run(DUMP), "7 7 7 7 7,4-7"));
        assertThat(rig.workloads())
                .map(job -> job.at("/spec/schedule").asText())
                .containsExactly("7 7 7 7 0,4-6,0");
    }

    @Test
    void pluginsArriveUpToTheLimit() throws IOException {
        byte[] jar = new byte[PLUGIN_LIMIT - 2];
        new Random(1).nextBytes(jar);
        Path plugins = rig.installation.data().resolve("plugins");
        Files.write(Files.createDirectories(plugins.resolve("my: 插件/lib")).resolve("big.jar"), jar);
        Files.writeString(plugins.resolve("my: 插件/main.jar"), "1");
        Path registered = Files.writeString(folder.resolve("elsewhere.jar"), "2");
        rig.register("single", registered);
        Launcher launcher = rig.launcher();

        launcher.start(rig.launch(TASK, null));

        try (PodOnLoopback pod = rig.pod()) {
            assertThat(pod.data().resolve("plugins/my: 插件/lib/big.jar")).hasBinaryContent(jar);
            assertThat(pod.data().resolve("plugins/my: 插件/main.jar")).hasContent("1");
            assertThat(pod.data().resolve("plugins/single.jar")).hasContent("2");
        }
        Files.writeString(registered, "22");
        assertThatThrownBy(() -> launcher.start(rig.launch(TASK, null)))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("sendPlugins");
        rig.server.put("sendPlugins", "false");
        rig.launcher().start(rig.launch(TASK, null));
        assertThat(rig.list("configmaps")).isEmpty();
    }

    @Test
    void storageComesFromTheServerElseFromTheOriginalsProperties() throws IOException {
        Files.writeString(
                Files.createDirectories(rig.installation.data().resolve("conf")).resolve("duckula-ops.properties"),
                "duckula.ops.starttask.standalone=false\r\nduckula.ops.starttask.claimname=shared\r\n");
        Path values = Files.writeString(folder.resolve("a, \"b\".yaml"), "nodeSelector: {disk: ssd}\nimage: lost\n");
        rig.server.put("valuesFile", values.toString());

        rig.launcher().start(rig.launch(TASK, null));

        JsonNode pod = HelmRig.template(rig.workloads().get(0)).get("spec");
        assertThat(pod.at("/volumes/0/persistentVolumeClaim/claimName").asText())
                .isEqualTo("shared");
        assertThat(pod.at("/nodeSelector/disk").asText()).isEqualTo("ssd");
        assertThat(pod.at("/containers/0/image").asText()).isEqualTo("duckula:1");
        assertThatThrownBy(rig.launcher()::initialise).hasMessageContaining("\"shared\" not found");

        rig.server.put("standalone", "true");
        rig.launcher().start(rig.launch(TASK, null));

        assertThat(HelmRig.template(rig.workloads().get(0))
                        .at("/spec/volumes/0/hostPath/path")
                        .asText())
                .isEqualTo("/data/duckula-data");

        rig.server.remove("standalone");
        rig.launcher().start(rig.launch(TASK, null));
        assertThat(rig.workloads().get(0).at("/spec/strategy/type").asText()).isEqualTo("Recreate");
    }

    @Test
    void theConsolesAccountCanDoAllThatTheLauncherDoes() throws Exception {
        cluster.helm(
                "",
                "install",
                "console",
                HelmRig.chart("duckula-console"),
                "--namespace=" + rig.namespace,
                "--set=rbac.create=true");
        assertThat(rig.kubectl(podOf(rig.workloads().get(0), "c").toString(), "create", "--dry-run=server", "-f", "-"))
                .contains("created");
        useToken(rig.kubectl("", "create", "token", "console").strip());
        Launcher launcher = rig.launcher();

        assertThat(launcher.initialise()).anyMatch(line -> line.startsWith("Found Kubernetes v1."));
        assertThat(launcher.log(TASK, 7)).isEmpty();
        launcher.start(rig.launch(TASK, null));
        launcher.start(rig.launch(TASK, null));
        assertThat(launcher.survey().alive()).containsExactly(TASK);

        try (LogNode unused = new LogNode(cluster, folder)) {
            ObjectNode pod = podOf(rig.workloads().get(1), "p");
            pod.withObject("/spec").put("nodeName", LogNode.NAME);
            rig.kubectl(pod.toString(), "create", "-f", "-");
            setStatus("{\"conditions\":[{\"type\":\"PodScheduled\",\"status\":\"False\",\"message\":\"No room.\"}]}");
            assertThat(launcher.log(TASK, 7)).isEqualTo("The pod p has not started. No room.\n");

            setStatus("{\"phase\":\"Running\"}");
            assertThat(launcher.log(TASK, 7)).contains("/containerLogs/" + rig.namespace + "/p/job", "tailLines=7");
        }

        launcher.kill(TASK);
        assertThat(launcher.survey().alive()).isEmpty();
        assertThat(rig.list("pods")).allMatch(pod -> pod.get("metadata").has("deletionTimestamp"));
        launcher.kill(TASK);
    }

    @Test
    void theRenderedConsoleInstallsAndRemovesAStartedTask() throws Exception {
        rig.launcher();
        rig.apply("""
                - {kind: instance, id: i, host: '127.0.0.1:%1$d', user: u}
                - {kind: middleware, id: m, type: kafka, url: '127.0.0.1:%1$d'}
                - {kind: task, id: t, instance: i, middleware: m, rules: "a`b`{'topic':'c'}", runOn: k}
                """.formatted(Ports.free()));
        rig.kubectl(HelmRig.KEY, "create", "secret", "generic", "duckula", "--from-file=DUCKULA_SECRET_KEY=/dev/stdin");
        String values = "env: {zk: '%s', rootpath: /%s}".formatted(rig.environment.get("zk"), rig.namespace);
        cluster.helm(values, "install", "console", HelmRig.chart("duckula-console"), "-n", rig.namespace, "--values=-");

        try (PodOnLoopback console = rig.pod();
                Duckula duckula = new Duckula(folder)) {
            console.start().awaitStdout("The console is at");
            assertThat(console.probe("readinessProbe")).isEqualTo(200);
            rig.environment.forEach(duckula.defaultLogin()::env);
            rig.secrets.forEach(duckula::env);
            assertThat(rig.list("roles")).isEmpty();

            duckula.run("start", "task", "t").assertSuccess();
            await().atMost(TaskRig.PATIENCE).until(() -> rig.workloads().size() == 2);
            assertThat(rig.list("secrets").toString())
                    .containsOnlyOnce(Base64.getEncoder().encodeToString(HelmRig.KEY.getBytes(UTF_8)));
            assertThat(rig.workloads())
                    .allSatisfy(workload -> assertThat(workload.findValue("secretKeyRef"))
                            .hasToString("{\"key\":\"DUCKULA_SECRET_KEY\",\"name\":\"duckula\"}"));

            duckula.run("stop", "task", "t").assertSuccess();
            await().atMost(TaskRig.PATIENCE).until(() -> rig.workloads().size() == 1);
        }
    }

    @Test
    void anOutageIsToldFromWhatAnOperatorMustCure() throws IOException {
        rig.kubectl("", "create", "serviceaccount", "idle");
        useToken(rig.kubectl("", "create", "token", "idle").strip());
        assertThatThrownBy(rig.launcher()::initialise)
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("may not create secrets");

        Path kubeconfig = useToken("wrong");
        assertStartAndSurveyFail(FatalException.class, "server k");

        Files.writeString(
                kubeconfig, Files.readString(kubeconfig).replace(cluster.address(), Ports.HOST + ":" + Ports.free()));
        assertStartAndSurveyFail(RetriableException.class, "refused");

        Files.delete(kubeconfig);
        assertStartAndSurveyFail(FatalException.class, "cannot be read");

        rig.server.put("kubeconfig", cluster.kubeconfig().toString());
        rig.server.put("helm", folder.resolve("none").toString());
        assertThatThrownBy(rig.launcher()::initialise).hasMessageContaining("Install helm");
    }

    @Test
    void aReleaseThatHelmLeftHalfDoneIsInstalledAfresh() throws IOException {
        Launcher launcher = rig.launcher();
        launcher.start(rig.launch(TASK, null));

        markPendingSince(Instant.now());
        assertThatThrownBy(() -> launcher.start(rig.launch(TASK, null)))
                .isInstanceOf(RetriableException.class)
                .hasMessageContaining("another Helm");

        markPendingSince(Instant.now().minusSeconds(600));
        launcher.start(rig.launch(TASK, null));
        assertThat(launcher.survey().alive()).containsExactly(TASK);
    }

    @Test
    void aSurveySaysWhyAWorkloadDoesNotRun() {
        Launcher launcher = rig.launcher();
        Workload dump = Workload.run(DUMP);
        launcher.start(rig.launch(TASK, null));
        assertThat(launcher.survey().obstacles()).isEmpty();
        JsonNode deployment = rig.workloads().get(0);
        rig.kubectl(podOf(deployment, "p").toString(), "create", "-f", "-");
        setStatus(
                "{\"conditions\":[{\"type\":\"PodScheduled\",\"status\":\"False\",\"reason\":\"Unschedulable\",\"message\":\"Insufficient memory.\"}]}");
        assertThat(launcher.survey().obstacles())
                .containsExactly(Map.entry(TASK, "Its pod p does not run. Unschedulable: Insufficient memory."));
        setStatus(
                "{\"conditions\":[],\"containerStatuses\":[{\"name\":\"job\",\"state\":{\"waiting\":{\"reason\":\"ImagePullBackOff\",\"message\":\"no such image\"}}}]}");
        assertThat(launcher.survey().obstacles().get(TASK)).endsWith("ImagePullBackOff: no such image.");
        setStatus(
                deployment,
                "{\"conditions\":[{\"type\":\"ReplicaFailure\",\"status\":\"True\",\"message\":\"exceeded quota\"}]}");
        assertThat(launcher.survey().obstacles().get(TASK)).isEqualTo("Its pod cannot be created. exceeded quota.");
        launcher.kill(TASK);

        launcher.start(rig.launch(dump, null));
        JsonNode job = rig.workloads().get(0);
        rig.kubectl(
                "{apiVersion: v1, kind: Event, metadata: {name: e}, type: Warning, reason: FailedCreate, message: exceeded quota, involvedObject: {kind: Job, namespace: %s, name: %s}}"
                        .formatted(rig.namespace, job.at("/metadata/name"))
                        .replaceFirst("^", "---\n"),
                "create",
                "-f",
                "-");
        assertThat(launcher.survey().obstacles().get(dump)).endsWith("FailedCreate: exceeded quota.");
        setStatus(
                job,
                "{\"startTime\":\"2026-01-01T00:00:00Z\",\"conditions\":[{\"type\":\"FailureTarget\",\"status\":\"True\"},{\"type\":\"Failed\",\"status\":\"True\",\"reason\":\"BackoffLimitExceeded\"}]}");
        assertThat(launcher.survey().obstacles().get(dump)).isEqualTo("Its Job has failed. BackoffLimitExceeded.");
    }

    @Test
    void aStopThatIsForbiddenFailsAndOneOfNoReleaseDoesNot() throws IOException {
        rig.launcher().stop(TASK);
        rig.launcher().start(rig.launch(TASK, null));
        rig.kubectl("", "create", "serviceaccount", "idle");
        useToken(rig.kubectl("", "create", "token", "idle").strip());
        assertThatThrownBy(() -> rig.launcher().stop(TASK)).hasMessageContaining("forbidden");
    }

    private void assertStartAndSurveyFail(Class<? extends Exception> type, String fragment) {
        Launcher launcher = rig.launcher();
        assertThatThrownBy(launcher::survey).isInstanceOf(type).hasMessageContaining(fragment);
        assertThatThrownBy(() -> launcher.start(rig.launch(TASK, null)))
                .isInstanceOf(type)
                .hasMessageContaining(fragment)
                .hasMessageNotContaining(HelmRig.KEY);
    }

    private Path useToken(String token) throws IOException {
        Path kubeconfig = Files.writeString(folder.resolve("kubeconfig"), cluster.kubeconfigText(token));
        rig.server.put("kubeconfig", kubeconfig.toString());
        return kubeconfig;
    }

    private void setStatus(JsonNode object, String status) {
        rig.kubectl(
                "",
                "patch",
                object.get("kind").asText() + "/" + object.at("/metadata/name").asText(),
                "--subresource=status",
                "--type=merge",
                "-p",
                "{\"status\":" + status + "}");
    }

    private void setStatus(String status) {
        rig.kubectl("", "patch", "pod/p", "--subresource=status", "--type=merge", "-p", "{\"status\":" + status + "}");
    }

    /** Edits Helm's record of the only release: JSON, gzipped, and in Base64 twice. */
    private void markPendingSince(Instant time) throws IOException {
        ObjectNode secret = (ObjectNode) rig.list("secrets").stream()
                .filter(each -> each.get("data").has("release"))
                .findFirst()
                .orElseThrow();
        byte[] packed = Base64.getDecoder()
                .decode(Base64.getDecoder().decode(secret.at("/data/release").asText()));
        ByteArrayOutputStream edited = new ByteArrayOutputStream();
        try (InputStream input = new GZIPInputStream(new ByteArrayInputStream(packed));
                OutputStream output = new GZIPOutputStream(edited)) {
            ObjectNode release = (ObjectNode) FoldedTables.parse(new String(input.readAllBytes(), UTF_8));
            release.withObject("/info").put("status", "pending-install").put("last_deployed", time.toString());
            output.write(release.toString().getBytes(UTF_8));
        }
        secret.withObject("/data")
                .put(
                        "release",
                        Base64.getEncoder().encodeToString(Base64.getEncoder().encode(edited.toByteArray())));
        rig.kubectl(secret.toString(), "replace", "-f", "-");
    }

    private static ObjectNode podOf(JsonNode workload, String name) {
        ObjectNode pod = HelmRig.template(workload).deepCopy();
        pod.put("apiVersion", "v1").put("kind", "Pod").withObject("/metadata").put("name", name);
        return pod;
    }
}
