package io.duckula.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.e2e.api.Client.Answer;
import io.duckula.ops.console.auth.Role;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecApiIT {
    private static final String SECRET = "s3cret-Pa55";

    private static ConsoleRig rig;
    private static Client api;

    @BeforeAll
    static void start(@TempDir Path data) {
        rig = new ConsoleRig(data, SharedServers.zookeeper(), Map.of());
        // As curl labels whatever it sends.
        api = rig.program(Role.OPERATOR).with("Content-Type", Client.FORM);
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(rig).ifPresent(ConsoleRig::close);
    }

    @Test
    void createsReadsListsAndDeletes() {
        String body = "{\n\t\"id\": \"商店\", \"host\": \"127.0.0.1\", \"port\": 3307, \"user\": \"a\\/b: <i>#\"}";

        String path =
                api.send("POST", "api/v1/instances", body).header("Location").substring(1);

        assertThat(api.get(path).json(200))
                .isEqualTo(new ObjectMapper()
                        .valueToTree(Map.of(
                                "kind",
                                "instance",
                                "id",
                                "商店",
                                "host",
                                "127.0.0.1",
                                "port",
                                "3307",
                                "user",
                                "a/b: <i>#")));
        assertThat(api.with("Accept", "application/yaml")
                        .get("api/v1/instances/")
                        .body())
                .contains("id: 商店");
        assertThat(api.send("POST", "api/v1/instances", body).status()).isEqualTo(409);
        assertThat(api.send("DELETE", path).status()).isEqualTo(204);
        assertThat(api.get(path).json(404).get("problem").asText()).isEqualTo("There is no instance '商店'.");
    }

    @Test
    void secretsAreNeverSentBackAndSurviveAnEdit() {
        String path = "api/v1/instances/kept";
        Answer created = api.send("PUT", path, "{host: 127.0.0.1, user: cdc, password: " + SECRET + "}");
        assertThat(created.status()).isEqualTo(201);
        String json = api.get(path).body();
        String yaml = api.with("Accept", "application/yaml").get(path).body();
        assertThat(created.body()
                        + json
                        + yaml
                        + api.get("api/v1/instances").body()
                        + api.get("api/v1/audit").body())
                .doesNotContain(SECRET, "encrypted");

        assertThat(effect(api.send("PUT", path, json))).isEqualTo("unchanged");
        assertThat(effect(api.send("POST", "api/v1/apply", yaml))).isEqualTo("unchanged");
        assertThat(effect(api.send("PUT", path, "host: 127.0.0.1\r\nuser: other\r\n")))
                .isEqualTo("changed");
        assertThat(rig.services()
                        .specs()
                        .get(InstanceSpec.class, "kept")
                        .settings()
                        .password()
                        .get())
                .isEqualTo(SECRET);

        api.send("PUT", path, "{\"host\": \"127.0.0.1\", \"user\": \"cdc\", \"password\": null}")
                .json(200);
        assertThat(api.get(path).json(200).has("password")).isFalse();
        assertThat(api.send("PUT", path, json).json(400).get("problem").asText())
                .contains("not stored here");
    }

    @Test
    void aPasswordInsideAUrlSurvivesAnEditOfTheRest() {
        String path = "api/v1/middleware/reports";
        api.send("PUT", path, "{type: jdbc, url: 'jdbc:mysql://127.0.0.1:3306/a?keyPassword=" + SECRET + "'}")
                .json(201);
        String shown = api.get(path).body();
        assertThat(shown).doesNotContain(SECRET, "encrypted");

        Answer changed = api.send("PUT", path, shown.replace(":3306", ":3307"));

        assertThat(changed.json(200).at("/changes/0/differences/0/after").asText())
                .isEqualTo("jdbc:mysql://127.0.0.1:3307/a?keyPassword=(secret)");
    }

    @Test
    void twoEditorsCannotOverwriteEachOther() {
        String path = "api/v1/instances/shared";
        api.send("PUT", path, "{host: 127.0.0.1, user: a}").json(201);
        Client editor = api.with("If-Match", api.get(path).header("ETag"));

        editor.send("PUT", path, "{host: 127.0.0.1, user: b}").json(200);

        assertThat(editor.send("PUT", path, "{host: 127.0.0.1, user: c}").status())
                .isEqualTo(412);
        assertThat(editor.send("DELETE", path).status()).isEqualTo(412);
        assertThat(api.get(path).json(200).get("user").asText()).isEqualTo("b");
    }

    @Test
    void appliesAllOrNothingAndKeepsWhatIsInUse() {
        String specs = """
                {kind: instance, id: used, host: 127.0.0.1, port: 1, user: cdc}
                ---
                {kind: middleware, id: bus, type: kafka, url: '127.0.0.1:1'}
                ---
                {kind: task, id: orders, instance: used, middleware: bus, rules: "shop`orders`{'topic':'t'}"}
                """;

        assertThat(api.send("POST", "api/v1/apply", specs.replace("instance: used", "instance: usde"))
                        .json(400)
                        .at("/errors/0/cure")
                        .asText())
                .isEqualTo("Did you mean 'used'?");
        assertThat(api.send("POST", "api/v1/apply?dryrun=true", specs)
                        .json(400)
                        .get("cure")
                        .asText())
                .contains("'dryRun'");
        assertThat(api.send("POST", "api/v1/apply?dryRun=true", specs).json(200).get("changes"))
                .hasSize(3);
        assertThat(api.get("api/v1/instances/used").status()).isEqualTo(404);

        api.send("POST", "api/v1/apply", specs).json(200);

        assertThat(api.get("api/v1/audit?limit=1")
                        .json(200)
                        .at("/entries/0/detail")
                        .asText())
                .contains("task/orders created");
        assertThat(api.send("DELETE", "api/v1/instances/used")
                        .json(409)
                        .get("problem")
                        .asText())
                .contains("task/orders");
        assertThat(api.get("api/v1/tasks/orders/status").json(200).get("state").asText())
                .isEqualTo("stopped");
        assertThat(api.get("api/v1/tasks/orders/position")
                        .json(200)
                        .get("current")
                        .isNull())
                .isTrue();
        assertThat(api.get("api/v1/tasks/orders/warnings").json(200)).isEmpty();
        assertThat(api.send("DELETE", "api/v1/tasks/orders/dead-letters").json(200))
                .isEmpty();
    }

    @Test
    void explainsBadRequestsWithoutQuotingThem() {
        Map<String, String> problems = Map.of(
                "{\"password\": " + SECRET + "}",
                "not valid JSON at line 1",
                "{\"user\": \"a\", \"user\": \"b\"}",
                "not valid JSON",
                "[1, 2]",
                "not a set of fields",
                "{id: other, host: 127.0.0.1, user: a}",
                "which the path names",
                "{host: 127.0.0.1, user: a, prot: 1}",
                "instance/bad: The field 'prot' is unknown.",
                "",
                "is missing");

        problems.forEach((body, problem) -> assertThat(api.send("PUT", "api/v1/instances/bad", body)
                        .json(400)
                        .get("problem")
                        .asText())
                .contains(problem)
                .doesNotContain(SECRET));
        assertThat(api.send("POST", "api/v1/users", "{\"name\": \"a\", \"role\": \"viewer\", \"password\": \"short\"}")
                        .json(400)
                        .get("cure")
                        .asText())
                .contains("10 to");
        assertThat(api.send("POST", "api/v1/tokens", "{\"name\": \"a\", \"days\": \"many\"}")
                        .json(400)
                        .get("problem")
                        .asText())
                .contains("days");
        assertThat(api.send("DELETE", "api/v1/users/admin")
                        .json(400)
                        .get("problem")
                        .asText())
                .contains("without an operator");
        assertThat(api.send("PUT", "api/v1/plugins/p/archive", "no archive").status())
                .isEqualTo(400);
        assertThat(api.send("PATCH", "api/v1/instances/bad").header("Allow")).isEqualTo("GET, PUT, DELETE");
        assertThat(api.get("api/v2/tasks").json(404).get("cure").asText()).contains("openapi.json");
    }

    @Test
    void pagesThroughTheAuditLog() {
        Stream.of("one", "two", "three").forEach(id -> api.send("DELETE", "api/v1/dumps/" + id));

        JsonNode first = api.get("api/v1/audit?limit=2").json(200);
        JsonNode second = api.get(
                        "api/v1/audit?limit=1&before=" + first.get("older").asText())
                .json(200);

        assertThat(first.findValuesAsText("action"))
                .containsExactly("DELETE /api/v1/dumps/three", "DELETE /api/v1/dumps/two");
        assertThat(second.findValuesAsText("action")).containsExactly("DELETE /api/v1/dumps/one");
    }

    private static String effect(Answer applied) {
        return applied.json(200).at("/changes/0/effect").asText();
    }
}
