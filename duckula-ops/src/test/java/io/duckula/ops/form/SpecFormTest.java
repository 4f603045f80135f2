package io.duckula.ops.form;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class SpecFormTest {

    private static final Secrets SECRETS = new Secrets(Map.of("DUCKULA_SECRET_KEY", "k".repeat(32)), Path.of("unused"));

    private static final String SPECS = """
            {kind: instance, id: i, hosts: 'a, b', user: u, password: hunter2, tls: {mode: VERIFY_CA, ca: /ca.pem}}
            ---
            {kind: middleware, id: m, type: redis, url: 'redis://:hunter2@cache', sentinelPassword: hunter2,
             timeoutMs: 5, tls: {mode: required, own: x}, properties: {a.secret: hunter2, b: 'null'}}
            ---
            {kind: middleware, id: own, type: mine, url: somewhere, password: '${env:PASS}'}
            ---
            {kind: index, id: x, middleware: m, instance: i, table: a.b, children: [{table: a.c, foreignKey: b_id}],
             fields: {n: text, m: {type: text, fields: {raw: {type: keyword}}}}, settings: {refresh_interval: 5s}}
            ---
            {kind: task, id: t, instance: i, middleware: m, serializer: {name: json, pretty: 'true'}, runOn: [s],
             rules: "a`b`{'key':'x&}'}&a `c`db` { }", resources: {memory: 1Gi}, remark: "two\\nlines"}
            ---
            {kind: dump, id: d, task: t, serializer: json, rules: '[{"dbPattern":"a","tbPattern":"b"}]'}
            ---
            {kind: server, id: s, type: docker, host: h, user: u, password: hunter2, image: duckula,
             jump: {host: j, user: u, password: hunter2}}
            """;

    @Test
    void aFormThatComesBackUntouchedGivesTheStoredSpecAndNeverHoldsASecret() {
        assertThat(documents(SPECS)).hasSize(7).allSatisfy(stored -> {
            Map<String, String> inputs = inputs(SpecForm.of(stored));

            assertThat(inputs.toString()).doesNotContain("hunter2", "encrypted");
            assertThat(submit(stored, inputs)).isEqualTo(stored);
        });
    }

    @Test
    void aSecretIsKeptWhenBlankReplacedWhenTypedAndRemovedOnRequest() {
        SpecDocument stored = documents(SPECS).get(0);
        Map<String, String> inputs = inputs(SpecForm.of(stored));

        inputs.put("user", " other ");
        assertThat(submit(stored, inputs).members())
                .containsEntry("user", "other")
                .containsEntry("password", stored.members().get("password"));
        inputs.put("password", "${env:NEW}");
        assertThat(submit(stored, inputs).members()).containsEntry("password", "${env:NEW}");
        inputs.putAll(Map.of("password", "", "password.clear", "on"));
        assertThat(submit(stored, inputs).members()).doesNotContainKey("password");
    }

    @Test
    void aSecretInsideAnEditedUrlIsKept() {
        SpecDocument stored = documents(SPECS).get(1);
        Map<String, String> inputs = inputs(SpecForm.of(stored));
        inputs.put("url", inputs.get("url") + ":6380");

        assertThat(submit(stored, inputs).members())
                .containsEntry("url", stored.members().get("url") + ":6380");
        assertThatThrownBy(() -> KeptSecrets.restore(inputs.get("url"), List.of()))
                .hasMessageContaining("not stored");
    }

    @Test
    void theCommandLineRefusesAnExportedMarkerAsAPassword() {
        String exported = YamlEditor.export(documents(SPECS).subList(0, 1));

        assertThat(new SpecParser(SECRETS).read("f", exported).faults()).hasSize(1);
    }

    @Test
    void faultsGoToTheirInputs() {
        SpecForm index = refused(
                Kind.INDEX,
                Map.of("table", "nodot", "children.0.table", "", "children.1.table", "a.b", "other", "shardz: 1"));
        SpecForm instance = refused(Kind.INSTANCE, Map.of("host", "h", "port", "x", "tls.mode", "odd"));

        assertThat(index.faults("middleware")).containsExactly(Fault.MISSING);
        assertThat(index.faults("children.0.foreignKey")).containsExactly(Fault.MISSING);
        assertThat(index.faults("table").get(0).problem()).isEqualTo("The table 'nodot' is malformed.");
        assertThat(index.faults("other").get(0).problem()).contains("shardz");
        assertThat(instance.faults("user")).containsExactly(Fault.MISSING);
        assertThat(instance.faults("port")).hasSize(1);
        assertThat(instance.faults("tls.mode")).hasSize(1);
        assertThat(instance.faults(SpecForm.GENERAL)).isEmpty();
    }

    @Property(tries = 300, seed = "11")
    void rowsOfRulesSurviveTheirText(
            @ForAll @StringLength(min = 1, max = 6) @Chars({'a', '|', '{', '}', '*', '\''}) String pattern,
            @ForAll @StringLength(max = 8) @Chars({'a', '&', '`', '{', '}', '"', ' '}) String value) {
        List<List<String>> rows = List.of(List.of(pattern, pattern, "'k':'" + value + "'"), List.of("a", "b`db", ""));

        assertThat(RuleGrid.split(RuleGrid.join(rows))).isEqualTo(rows);
    }

    private static SpecForm refused(Kind kind, Map<String, String> inputs) {
        SpecForm form = SpecForm.posted(kind, null, inputs);
        String yaml = new SpecDocument(new SpecKey(kind, "x"), form.members()).toYaml();
        new SpecParser(SECRETS).read(FaultPlaces.NAME, yaml).faults().forEach(new FaultPlaces(form, yaml)::refuse);
        return form;
    }

    private static SpecDocument submit(SpecDocument stored, Map<String, String> inputs) {
        SpecForm form = SpecForm.posted(stored.key().kind(), stored, inputs);
        String yaml = new SpecDocument(stored.key(), form.members()).toYaml();
        assertThat(form.isRefused()).isFalse();
        return documents(KeptSecrets.restore(yaml, List.of(stored))).get(0);
    }

    /** What a browser would send for the form as it is shown. */
    private static Map<String, String> inputs(SpecForm form) {
        Map<String, String> inputs = new HashMap<>(Map.of(SpecForm.OTHER, form.other()));
        for (FormField field : form.fields()) {
            if (!form.showsRows(field)) {
                inputs.put(field.member(), form.text(field).replace("\n", "\r\n"));
            }
            for (int row = 0; row < form.rows(field).size(); row++) {
                for (FormField column : field.columns()) {
                    inputs.put(
                            field.cell(row, column),
                            form.rows(field).get(row).get(field.columns().indexOf(column)));
                }
            }
        }
        return inputs;
    }

    private static List<SpecDocument> documents(String yaml) {
        SpecParser parser = new SpecParser(SECRETS).read("specs", yaml);
        assertThat(parser.faults()).isEmpty();
        return parser.drafts().stream().map(draft -> draft.document()).toList();
    }
}
