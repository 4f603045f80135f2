package io.duckula.browser;

import static io.duckula.e2e.api.ConsoleRig.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.ProductVersion;
import io.duckula.common.job.JobState;
import io.duckula.common.job.JobStatus;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.e2e.Duckula;
import io.duckula.e2e.api.Client;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.engine.SpecText;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.Ports;
import io.duckula.sandbox.Promtool;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A task under a console fails, is mended, is killed and is restarted, and the console tells of each. */
@Tag("long")
class DayTwoIT {
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "t");

    private static final Path RULES = Duckula.HOME.resolve("monitoring/prometheus-rules.yaml");
    private static final Path DASHBOARD = Duckula.HOME.resolve("monitoring/grafana-dashboard.json");

    private final ConsoleRig rig = ConsoleRig.emptied();
    private final Client api = rig.program(Role.OPERATOR);
    private final String name = SharedServers.uniqueName("day");

    @TempDir
    Path folder;

    @AfterEach
    void stopTheJobs() {
        rig.empty();
    }

    private JobStatus status() {
        return rig.services().engine().job(TASK).status();
    }

    private long awaitRunning(long otherThan) {
        await().atMost(PATIENCE)
                .until(this::status, status -> status.state() == JobState.RUNNING && status.pid() != otherThan);
        return status().pid();
    }

    @Test
    void itsLifeIsShownAndItsMetricsAreThoseOfTheRules() throws Exception {
        MysqlServer mysql = SharedServers.mysql();
        mysql.execute("CREATE DATABASE " + name, "CREATE TABLE " + name + ".t (id INT PRIMARY KEY)");
        String instance = "{kind: instance, id: i, host: '" + mysql.address() + "', timeZone: UTC, user: %s}";
        String specs = instance.formatted("nobody")
                + "\n---\n{kind: middleware, id: m, type: kafka, url: '%s'}\n---\n{kind: task, id: t, instance: i, middleware: m, rules: \"%s`t`{'topic':'%2$s'}\"}\n---\n{kind: dump, id: d, task: t}"
                        .formatted(SharedServers.kafka().address(), name);
        rig.services().engine().apply().withoutPreflight().run(List.of(new SpecText("test", specs)), false);
        rig.services().fleet().start(TASK);
        await().atMost(PATIENCE).until(() -> status().state() == JobState.FAILED);

        rig.apply(instance.formatted("root"));
        long first = awaitRunning(0);
        long killedAt = System.nanoTime();
        ProcessHandle.of(first).orElseThrow().destroyForcibly();
        await().pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .until(() -> !Objects.equals(status().pid(), first));
        System.out.println("The death showed after "
                + Duration.ofNanos(System.nanoTime() - killedAt).toMillis() + " ms");
        long second = awaitRunning(first);
        try (Duckula duckula = rig.commandLine(folder)) {
            assertThat(duckula.run("restart", "--all").assertSuccess().lines()).containsExactly("restarted task/t");
            assertThat(status().processes()).singleElement().satisfies(process -> {
                assertThat(process.pid()).isNotEqualTo(second);
                assertThat(process.version()).isEqualTo(ProductVersion.TEXT);
            });
            duckula.run("restart", "dump", "d").assertFailure(2, "not run by the scheduler");
            assertThat(duckula.run("history", "task", "t").assertSuccess().stdout())
                    .containsSubsequence(
                            "started",
                            "stopped",
                            "started",
                            "died",
                            "started",
                            "failed",
                            "nobody",
                            "started",
                            "deaths in all: 1");
            mysql.execute("INSERT INTO " + name + ".t VALUES (1), (2)");
        }
        checkTheMetrics();
        lookAtThePages();
    }

    @Test
    void aDumpThatASignalStopsBeforeItsEndDoesNotExitAsIfItWereDone() {
        rig.apply(
                "{kind: instance, id: i, host: '127.0.0.1:%1$s', user: u, timeZone: UTC}\n---\n{kind: middleware, id: m, type: redis, url: 'redis://127.0.0.1:%1$s'}\n---\n{kind: dump, id: d, instance: i, middleware: m, rules: \"a`b`{}\"}"
                        .formatted(Ports.free()));
        try (Duckula duckula = rig.commandLine(folder)) {
            assertThat(duckula.start("run", "dump", "d")
                            .awaitStderr("is starting")
                            .sigterm()
                            .exitCode())
                    .isEqualTo(143);
        }
    }

    private void checkTheMetrics() throws IOException {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(api.get("metrics").body())
                        .contains("duckula_job_delay_seconds_count{id=\"t\",kind=\"task\"} 2"));
        String metrics = api.get("metrics").body();

        Set<String> named = Pattern.compile("duckula_\\w+")
                .matcher(Files.readString(RULES) + Files.readString(DASHBOARD))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        // Only a task that reads PostgreSQL has a slot.
        assertThat(named)
                .hasSizeGreaterThan(8)
                .filteredOn(metric -> !Pattern.compile("(?m)^" + metric + "[ {]")
                        .matcher(metrics)
                        .find())
                .containsExactly("duckula_job_retained_bytes");
    }

    @Test
    void theRulesAndTheDashboardsQueriesPassPromtool() throws IOException {
        String queries = new ObjectMapper()
                .readTree(DASHBOARD.toFile()).findValuesAsText("expr").stream()
                        .map(query -> "  - {record: panel" + Integer.toHexString(query.hashCode()) + ", expr: '"
                                + query.replace("$__rate_interval", "1m") + "'}\n")
                        .collect(Collectors.joining("", "groups:\n- name: dashboard\n  rules:\n", ""));
        try (Duckula promtool = new Duckula(folder).launcher(Promtool.program())) {
            assertThat(promtool.run(
                                    "check",
                                    "rules",
                                    RULES.toString(),
                                    Files.writeString(folder.resolve("panels.yaml"), queries)
                                            .toString())
                            .assertSuccess()
                            .stdout())
                    .containsSubsequence("8 rules found", "8 rules found");
        }
    }

    private void lookAtThePages() throws IOException {
        for (String language : List.of(Chromium.ENGLISH, Chromium.CHINESE)) {
            try (Tab tab = Chromium.operator(rig, language)) {
                boolean english = language.equals(Chromium.ENGLISH);
                tab.open("job/task/t").screenshot("job-" + language);
                assertThat(tab.open("job/task/t?tab=history")
                                .screenshot("history-" + language)
                                .text())
                        .contains(english ? "Died" : "意外终止", "process-died", "nobody");
                tab.open("maintenance").screenshot("maintenance-" + language);
                tab.button(english ? "Send a test alert" : "发送测试告警").click();
                assertThat(tab.settled().text()).contains(english ? "has taken the test alert" : "已收到测试告警");
                tab.page()
                        .waitForDownload(() -> tab.button(english ? "Download a backup" : "下载备份")
                                .click())
                        .saveAs(folder.resolve("downloaded"));
            }
        }
        assertThat(rig.program(Role.VIEWER).send("POST", "api/v1/backup").status())
                .isEqualTo(403);
        assertThat(api.send("POST", "api/v1/backup").header("Content-Disposition"))
                .contains(".backup");
        assertThat(api.get("api/v1/tasks/t/history").json(200).get("deaths").asInt())
                .isEqualTo(1);
        try (Duckula duckula = rig.commandLine(folder).env("rootpath", "/" + name)) {
            assertThat(duckula.run("restore", "downloaded").assertSuccess().stdout())
                    .startsWith("restored 4 specs");
            duckula.run("user", "token", "admin", "restored", "--role", "viewer")
                    .assertSuccess();
            assertThat(duckula.run("backup", "again").assertSuccess().stdout()).startsWith("backed up 4 specs");
        }
    }
}
