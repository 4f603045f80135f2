package io.duckula.common.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.secret.SecretFile;
import io.duckula.common.text.TextFiles;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;
import javax.management.remote.JMXAuthenticator;
import javax.management.remote.JMXPrincipal;
import javax.security.auth.Subject;

/** The one login of a machine's JMX ports. Its file holds the user and the password, with a space between them. */
final class JmxLogin implements JMXAuthenticator {
    private static final int PASSWORD_BYTES = 16;

    private final String login;

    /** Reads the file, or makes it with a generated password. */
    JmxLogin(Path file) {
        byte[] random = new byte[PASSWORD_BYTES];
        new SecureRandom().nextBytes(random);
        SecretFile.createIfAbsent(file, "duckula " + HexFormat.of().formatHex(random), "Make DUCKULA_DATA writable.");
        login = TextFiles.read(file).strip().replaceFirst("[ \\t]+", " ");
        if (!login.matches("\\S+ \\S+")) {
            throw new InvalidInputException(
                    file + " is not one line with a user, a space and a password.",
                    "Delete it to have a new one made.");
        }
    }

    @Override
    public Subject authenticate(Object credentials) {
        if (credentials instanceof String[] given
                && given.length == 2
                && MessageDigest.isEqual(String.join(" ", given).getBytes(UTF_8), login.getBytes(UTF_8))) {
            return new Subject(true, Set.of(new JMXPrincipal(given[0])), Set.of(), Set.of());
        }
        throw new SecurityException("Give the user and the password that are in DUCKULA_DATA/jmx.password.");
    }
}
