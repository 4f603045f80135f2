package io.duckula.common.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.secret.Secrets;
import io.duckula.plugin.InvalidInputException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshAccessTest {
    private static final Secrets SECRETS = new Secrets(Map.of("DUCKULA_SECRET_KEY", "k".repeat(32)), Path.of("unused"));
    private static final String KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAhp+Cub1xJLC1RtzHN0sKiUk0Nc0caSHBa8IwIh5sS1";

    @Test
    void storesEverySecretEncryptedAndReadsItBack() {
        ParsedSpec draft = parse("""
                        type: Docker, host: 'worker:2222', user: me, privateKey: "key\\nhidden", passphrase: hidden,
                        hostKey: %s root@worker, directory: ~/jobs, image: duckula,
                        jump: {host: gate, user: guest, password: hidden}""".formatted(KEY)).drafts().get(0);

        SshAccess access = ((ServerSpec) draft.document().read(SECRETS).spec()).ssh();

        assertThat(draft.document().toYaml()).doesNotContain("hidden");
        assertThat(access.login()).hasToString("me@worker:2222");
        assertThat(access.login().privateKey().resolve()).isEqualTo("key\nhidden");
        assertThat(access.login().hostKeys()).hasToString("[" + KEY + "]");
        assertThat(access.jump()).hasToString("guest@gate:22");
        assertThat(access.jump().password().resolve()).isEqualTo("hidden");
        assertThat(access.directory()).isEqualTo("jobs");
        assertThat(access.containers()).isEqualTo(new SshAccess.Containers("duckula", "docker", "host", List.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            remark: none                                           | neither a privateKey nor a password
            password: p, passphrase: p                             | no privateKey
            password: p, hostKey: 'SHA256:abc'                     | not a whole public key
            password: p, directory: '/a:b'                         | is not allowed
            password: p, image: duckula                            | is unknown
            password: p, jump: {user: u, password: p}              | jump.host is missing
            password: p, type: docker                              | image is missing
            password: p, type: docker, image: '--privileged'       | is malformed
            password: p, type: docker, image: i, runOptions: [-v]  | --NAME=VALUE
            """)
    void refuses(String members, String fault) {
        assertThat(parse("host: h, user: u, " + members).faults())
                .singleElement()
                .asString()
                .contains(fault);
    }

    @Test
    void printsTheFingerprintThatSshKeygenPrints() {
        assertThat(HostKey.parse(KEY).fingerprint()).isEqualTo("SHA256:jpo6oC7u0fbYzD8US+JwoYTZfUOQl/XKlb3STT9xsaQ");
    }

    @Property(seed = "1", tries = 200)
    void readsAHostKeyFromAnyUsualLineUnlessItIsCutShort(
            @ForAll @Size(32) byte[] point, @ForAll @IntRange(min = 1, max = 68) int cut) {
        HostKey key = HostKey.of(ByteBuffer.allocate(51)
                .putInt(11)
                .put("ssh-ed25519".getBytes(StandardCharsets.US_ASCII))
                .putInt(point.length)
                .put(point)
                .array());
        String line = key.toString();

        assertThat(List.of(line, line + " root@a b", "[worker]:22 " + line))
                .map(HostKey::parse)
                .containsOnly(key);
        assertThatThrownBy(() -> HostKey.parse(line.substring(0, line.length() - cut)))
                .isInstanceOf(InvalidInputException.class);
    }

    private static SpecParser parse(String members) {
        return new SpecParser(SECRETS).read("specs.yaml", "{kind: server, id: s, " + members + "}");
    }
}
