package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The charts, installed and rendered by hand. */
@SuppressWarnings("NullAway.Init") // JUnit sets the fields.
class ChartsIT extends HelmTests {

    @Test
    void theChartsSuitStandbysTlsAnIngressAndOpenShift() {
        cluster.helm(
                "{replicas: 2, tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists}]}",
                "install",
                "job",
                HelmRig.chart("duckula-job"),
                "-n",
                rig.namespace,
                "--values=-");
        JsonNode pod = HelmRig.template(rig.workloads().get(0)).get("spec");
        assertThat(pod.get("tolerations"))
                .map(each -> each.path("tolerationSeconds").asInt(-1))
                .containsExactly(-1, 15);
        assertThat(pod.get("topologySpreadConstraints")).hasSize(1);
        assertThat(pod.findValuesAsText("sizeLimit")).containsExactly("20Gi");
        assertThat(rig.list("poddisruptionbudgets")).hasSize(1);

        cluster.helm(
                "{tlsSecret: own, ingress: {host: cdc.example.com}, env: {DUCKULA_CONSOLE_PATH: cdc/}}",
                "install",
                "console",
                HelmRig.chart("duckula-console"),
                "-n",
                rig.namespace,
                "--values=-");
        assertThat(rig.workloads().get(0).findValues("httpGet"))
                .hasSize(3)
                .allSatisfy(probe -> assertThat(probe)
                        .hasToString("{\"path\":\"/cdc/health/live\",\"port\":\"http\",\"scheme\":\"HTTPS\"}"));
        assertThat(rig.list("ingresses").get(0).toString()).contains("affinity\":\"cookie", "\"path\":\"/cdc\"");

        assertThat(cluster.helm(
                        "job: {kind: dump, schedule: '@daily'}",
                        "template",
                        HelmRig.chart("duckula-job"),
                        "--values=-"))
                .contains("startingDeadlineSeconds", "runAsUser");
        for (String name : List.of("duckula-job", "duckula-console")) {
            assertThat(cluster.helm("", "template", HelmRig.chart(name), "--api-versions=security.openshift.io/v1"))
                    .contains("runAsNonRoot")
                    .doesNotContain("10001");
        }
    }

    @Test
    void theChartsPassLintAndRefuseWrongValues() {
        assertThat(cluster.helm("", "lint", "--strict", HelmRig.chart("duckula-job"), HelmRig.chart("duckula-console")))
                .contains("2 chart(s) linted, 0 chart(s) failed");
        for (String wrong : List.of("job: {schedule: '@daily'}", "imgae: x", "storage: {claim: a, hostPath: /b}")) {
            assertThatThrownBy(() -> cluster.helm(wrong, "template", HelmRig.chart("duckula-job"), "--values=-"))
                    .hasMessageContaining("schema");
        }
    }
}
