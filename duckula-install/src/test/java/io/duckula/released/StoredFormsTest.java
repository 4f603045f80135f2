package io.duckula.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.tngtech.archunit.core.domain.JavaStaticInitializer;
import io.duckula.common.zk.LaterFormatException;
import io.duckula.common.zk.StoredJson;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Each stored form with all its members, as the product's writer gave it. {@link InstallationIT} has real values. */
class StoredFormsTest {
    private static final String FORMS = "io.duckula.released.StoredForm#ALL";

    @BeforeAll
    static void record() {
        Release.beingRecorded()
                .ifPresent(release -> StoredForm.ALL.forEach(form -> release.write(fixture(form), samples(form))));
    }

    private static String fixture(StoredForm form) {
        return "forms/" + form.name() + "." + form.codec().format() + ".jsonl";
    }

    private static List<String> samples(StoredForm form) {
        return Samples.of(form.codec().type()).stream()
                .map(value -> new String(form.codec().write(value), UTF_8))
                .toList();
    }

    @Test
    void everyFormOfTheProductIsListed() {
        assertThat(StoredForm.PRODUCT.get(StoredJson.class).getConstructorCallsToSelf())
                .as("a form is declared as a constant, where this test finds it")
                .allMatch(call -> call.getOrigin() instanceof JavaStaticInitializer)
                .hasSize(StoredForm.DECLARED.size());
        assertThat(StoredForm.ALL)
                .as("StoredForm.ALL; see contributing/releasing.md")
                .extracting(StoredForm::type)
                .containsExactlyInAnyOrderElementsOf(StoredForm.DECLARED.keySet());
    }

    @ParameterizedTest
    @FieldSource(FORMS)
    void thePresentFormatHasAFixtureAndTheNextIsRefused(StoredForm form) {
        String sample = Release.latestHaving(fixture(form))
                .text(fixture(form))
                .lines()
                .findFirst()
                .orElseThrow();
        int format = form.codec().format();
        ObjectNode later = ((ObjectNode) Release.parse(sample.getBytes(UTF_8))).put("format", format + 1);

        assertThat(sample).startsWith("{\"format\":" + format + ",");
        assertThatThrownBy(() -> form.codec().read(later.toString().getBytes(UTF_8), "it"))
                .isInstanceOf(LaterFormatException.class)
                .hasMessageContainingAll("format " + (format + 1), "Upgrade");
    }

    @Test
    void everyMemberOfEveryReleasedFormIsRead() {
        for (Release release : Release.having("forms")) {
            for (String file : release.files("forms")) {
                StoredForm form = StoredForm.named(file.substring(0, file.indexOf('.')));
                release.text("forms/" + file)
                        .lines()
                        .forEach(line -> form.assertReadsEveryMember(line.getBytes(UTF_8)));
            }
        }
    }
}
