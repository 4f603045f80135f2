package io.duckula.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.Finding;
import io.duckula.plugin.OptionException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsSettingsTest {
    private static Map<String, String> members(String mode, String ca) {
        Map<String, String> members = new HashMap<>();
        Optional.ofNullable(mode).ifPresent(text -> members.put("mode", text));
        Optional.ofNullable(ca).ifPresent(text -> members.put("ca", text));
        return members;
    }

    @ParameterizedTest
    @CsvSource({
        ",, PREFERRED",
        ", ca.pem, VERIFY_IDENTITY",
        "required,, REQUIRED",
        "required, ca.pem, VERIFY_CA",
        "preferred, ca.pem, VERIFY_CA",
        "verifyCa,, VERIFY_CA",
        "VERIFY-IDENTITY, ca.pem, VERIFY_IDENTITY",
        "disabled,, DISABLED"
    })
    void anAuthorityIsAlwaysHonoured(String mode, String ca, TlsMode expected) {
        assertThat(TlsSettings.of(members(mode, ca), TlsMode.PREFERRED).mode()).isEqualTo(expected);
    }

    @Test
    void aClientCertificateAloneAlsoVerifies() {
        assertThat(TlsSettings.of(Map.of("cert", "c", "key", "k"), TlsMode.PREFERRED)
                        .mode())
                .isEqualTo(TlsMode.VERIFY_IDENTITY);
    }

    @ParameterizedTest
    @CsvSource({"disabled, ca.pem, tls.ca", "hunter2,, tls.mode", "required,, tls.mode", "preferred,, tls.mode"})
    void aClientThatVerifiesRefusesToDoLess(String mode, String ca, String option) {
        assertThatThrownBy(() -> TlsSettings.ofVerifying(members(mode, ca), TlsMode.DISABLED))
                .hasMessageNotContaining("hunter2")
                .isInstanceOfSatisfying(
                        OptionException.class,
                        refusal -> assertThat(refusal.option()).isEqualTo(option));
    }

    @Test
    void anySpellingOfAModeIsRead() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            TlsMode mode = TlsMode.values()[random.nextInt(TlsMode.values().length)];
            String text = mode.name()
                    .replace("_", List.of("", "-", "_").get(random.nextInt(3)))
                    .chars()
                    .mapToObj(
                            letter -> Character.toString(random.nextBoolean() ? Character.toLowerCase(letter) : letter))
                    .collect(Collectors.joining());

            assertThat(TlsMode.parse(text)).isEqualTo(mode);
            assertThatThrownBy(() -> TlsMode.parse(text + "x")).isInstanceOf(OptionException.class);
        }
    }

    /** The addresses are literals, so nothing is looked up. */
    @ParameterizedTest
    @CsvSource({
        "DISABLED, 192.0.2.1, is not encrypted",
        "PREFERRED, 192.0.2.1, does not verify",
        "REQUIRED, [2001:db8::1], does not verify",
        "VERIFY_CA, 192.0.2.1,",
        "DISABLED, 127.0.0.2,",
        "REQUIRED, [::1],"
    })
    void warnsOfALinkThatLeavesTheMachineUnverified(TlsMode mode, String host, String expected) {
        Optional<Finding> warning = mode.warning("the server", List.of("127.0.0.1", host));

        assertThat(warning.isPresent()).isEqualTo(expected != null);
        warning.ifPresent(finding -> assertThat(finding.problem()).contains(expected));
    }
}
