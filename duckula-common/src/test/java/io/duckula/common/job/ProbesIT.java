package io.duckula.common.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.probe.JobMXBean;
import io.duckula.common.probe.ProbeAddress;
import io.duckula.common.probe.Probes;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;

/** What a hosted job shows over HTTP and JMX. */
class ProbesIT {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration SESSION = Duration.ofSeconds(60);
    private static final String LABELS = "{id=\"users\",kind=\"task\"";

    private final String root = "/" + SharedServers.uniqueName("probes");
    private final HttpClient client = HttpClient.newHttpClient();

    @Test
    void aJobIsReadyUnlessItRetriesAndCountsRowsAndDrift() throws Exception {
        try (HostProcess process = new HostProcess(root, SESSION);
                Probes probes = open(process, 0)) {
            ScriptedSource source = process.awaitRun(1);
            source.insert(1, 2);
            source.context.warn("truncate:a.b", "It ran.", "Dump it.");

            awaitAnswer(probes, "/metrics", "duckula_rows_total" + LABELS + ",operation=\"insert\"} 2.0\n");
            assertThat(get(probes, "/metrics"))
                    .contains(
                            "duckula_drift_warnings" + LABELS + "} 1.0\n",
                            "duckula_dead_letters" + LABELS + "} 0.0\n",
                            "duckula_state" + LABELS + ",state=\"running\"} 1.0\n");
            assertThat(get(probes, "/ready")).isEqualTo("200 running\n");
            assertThat(get(probes, "/")).startsWith("404");

            source.context.retrying(new RetriableException("MySQL is down.", "Start it."));
            assertThat(get(probes, "/ready")).isEqualTo("503 retrying\n");
            assertThat(get(probes, "/live")).isEqualTo("200 retrying\n");
            source.context.recovered();

            process.link.cut();
            awaitAnswer(probes, "/ready", "503 retrying");
            assertThat(get(probes, "/metrics"))
                    .contains("duckula_rows_total" + LABELS)
                    .doesNotContain("duckula_drift_warnings" + LABELS);
            process.link.mend();
            awaitAnswer(probes, "/ready", "200 running");

            assertThatThrownBy(() -> open(process, URI.create(probes.url()).getPort()))
                    .isInstanceOf(FatalException.class)
                    .hasMessageContaining("DUCKULA_HTTP");
        }
    }

    @Test
    void aStandbyIsReadyAndTakesOverWhenJmxStopsTheOwner() throws Exception {
        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("io.duckula:type=Job,kind=task,id=users");
        try (HostProcess first = new HostProcess(root, SESSION)) {
            first.awaitRun(1).insert(1, 2, 3);
            try (HostProcess second = new HostProcess(root, SESSION)) {
                try (Probes owner = Probes.open("task", "users", first.host, first.session, null)) {
                    assertThat(owner.url()).isNull();
                    JobMXBean bean = JMX.newMXBeanProxy(beans, name, JobMXBean.class);
                    await().atMost(PATIENCE).until(() -> beans.isRegistered(name) && "p3".equals(bean.getPosition()));
                    assertThat(beans.getAttribute(name, "Count")).isEqualTo(3L);
                    assertThat(bean.getCounts()).containsEntry("insert", 3L);
                    assertThat((Long) beans.getAttribute(name, "DelayTime")).isBetween(0L, 999L);

                    try (Probes standby = open(second, 0)) {
                        awaitAnswer(standby, "/ready", "200 standby");
                        bean.stop();
                        awaitAnswer(standby, "/ready", "200 running");
                    }
                }
            }
        }
        assertThat(beans.isRegistered(name)).isFalse();
    }

    private static Probes open(HostProcess process, int port) {
        return Probes.open("task", "users", process.host, process.session, new ProbeAddress("127.0.0.1", port));
    }

    private void awaitAnswer(Probes probes, String path, String text) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(get(probes, path)).contains(text));
    }

    private String get(Probes probes, String path) throws IOException, InterruptedException {
        HttpResponse<String> answer = client.send(
                HttpRequest.newBuilder(URI.create(probes.url() + path)).build(), HttpResponse.BodyHandlers.ofString());
        return answer.statusCode() + " " + answer.body();
    }
}
