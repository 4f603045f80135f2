package io.duckula.common.secret;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretTest {
    private static final Secrets KEYED =
            new Secrets(Map.of("DUCKULA_SECRET_KEY", "k".repeat(32), "PW", "$1${env:X}"), Path.of("unused"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password                    | hunter2                               | (secret)
            password                    | ${env:PW}                             | ${env:PW}
            properties.sasl.jaas.config | Plain required password="hunter2";    | (secret)
            properties.ssl.keystore.key | hunter2                               | (secret)
            apiKey                      | hunter2                               | (secret)
            tls.key                     | /etc/client.key                       | /etc/client.key
            properties.key.serializer   | plain                                 | plain
            url                         | http://host:9200/path                 | http://host:9200/path
            url                         | redis://:hunter2@host:6379/0          | redis://:(secret)@host:6379/0
            url                         | redis://hunter2@host                  | redis://(secret)@host
            url                         | https://me:h@n/t:r2@host              | https://me:(secret)@host
            url                         | redis://${env:U}:${env:PW}@host       | redis://${env:U}:${env:PW}@host
            url                         | jdbc:mysql://h/d?password=hunter2&a=b | jdbc:mysql://h/d?password=(secret)&a=b
            url                         | jdbc:sqlserver://h;PWD={a;b};x=y      | jdbc:sqlserver://h;PWD=(secret);x=y
            url                         | jdbc:oracle:thin:me/hunter2@h:1521/s  | jdbc:oracle:thin:me/(secret)@h:1521/s
            """)
    void encryptsOnlyWhatIsSecret(String name, String written, String shown) {
        String sealed = secret(name, written, KEYED).sealed();

        assertThat(Secrets.abbreviate(sealed)).isEqualTo(shown);
        assertThat(secret(name, sealed, KEYED).preview()).isEqualTo(written);
        assertThat(secret(name, sealed, KEYED).sealed()).isEqualTo(sealed);
    }

    @Property(seed = "3", tries = 1000)
    void sealingNeverChangesTheValueAndIsStable(@ForAll("urls") String url) {
        for (String name : List.of("url", "password")) {
            Secret written = secret(name, url, KEYED);
            Secret stored = secret(name, written.sealed(), KEYED);

            assertThat(stored.resolve()).isEqualTo(written.resolve());
            assertThat(stored.sealed()).isEqualTo(written.sealed());
        }
    }

    @Provide
    Arbitrary<String> urls() {
        return Arbitraries.of(
                        "x://", ":", "@", "/", "?", "&", ";", "password=", "{", "}", "$", "\\", "密", "a", "${env:PW}")
                .list()
                .ofMaxSize(10)
                .map(pieces -> String.join("", pieces));
    }

    @Test
    void doesNotShowThatTwoSpecsShareAPassword() {
        assertThat(new Secret("password", "same", "instance/a", KEYED).sealed())
                .isNotEqualTo(new Secret("password", "same", "instance/b", KEYED).sealed());
    }

    @Test
    void readsAFileAfreshEachTime(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("password");
        Secret secret = secret("password", "${file:" + file + "}", KEYED);
        assertThatThrownBy(secret::resolve).hasMessageContainingAll("password of instance/shop", "no such file");

        Files.writeString(file, " first \r\n");
        assertThat(secret.resolve()).isEqualTo(" first ");
        Files.writeString(file, "second");
        assertThat(secret.resolve()).isEqualTo("second");
    }

    @Test
    void takesAVariableAsItIsOrNamesIt() {
        assertThat(secret("password", "${env:PW}", KEYED).resolve()).isEqualTo("$1${env:X}");
        assertThatThrownBy(secret("password", "${env:OTHER}", KEYED)::resolve)
                .hasMessageContaining("variable OTHER, which is not set");
    }

    @Test
    void makesAPrivateKeyFileThatAlsoWorksAsTheVariable(@TempDir Path data) throws IOException {
        String sealed =
                secret("password", "hunter2", new Secrets(Map.of(), data)).sealed();
        Path key = data.resolve("secret.key");
        Secrets elsewhere = new Secrets(Map.of("DUCKULA_SECRET_KEY", Files.readString(key)), data.resolve("other"));

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
                .isEqualTo("rw-------");
        assertThat(secret("password", sealed, elsewhere).resolve()).isEqualTo("hunter2");
    }

    @Test
    void explainsAMissingKeyAnotherKeyAndDamage(@TempDir Path data) {
        String sealed = secret("password", "hunter2", KEYED).sealed();
        Secrets other = new Secrets(Map.of("DUCKULA_SECRET_KEY", "o".repeat(32)), data);

        assertThatThrownBy(secret("password", sealed, new Secrets(Map.of(), data))::resolve)
                .hasMessageContainingAll("has no key", "secret.key");
        assertThatThrownBy(secret("password", sealed, other)::resolve).hasMessageContaining("another key");
        assertThatThrownBy(secret("password", sealed.replace("}", "AAAA}"), KEYED)::resolve)
                .hasMessageContaining("damaged");
        assertThatThrownBy(secret("password", sealed.replace(":1.", ":2."), KEYED)::resolve)
                .hasMessageContainingAll("later duckula", "Upgrade");
        assertThat(data).isEmptyDirectory();
    }

    private static Secret secret(String name, String written, Secrets secrets) {
        return new Secret(name, written, "instance/shop", secrets);
    }
}
