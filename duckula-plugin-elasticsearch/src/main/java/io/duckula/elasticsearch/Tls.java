package io.duckula.elasticsearch;

import io.duckula.plugin.FatalException;
import io.duckula.tls.PemFiles;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.net.ssl.SSLContext;

/** The member {@code tls}. The certificate chain is always verified. */
final class Tls {
    private final PemFiles files;
    private final boolean verifiesHostName;

    /** Reads no file. Throws {@link FatalException} if the members contradict each other or the url. */
    Tls(Map<String, String> members, boolean https) {
        if (!List.of("disabled", "required", "verifyca", "verifyidentity").contains(mode(members))) {
            throw new FatalException(
                    "Elasticsearch has no such tls.mode.", "Use disabled, required, verify_ca or verify_identity.");
        }
        if (!members.isEmpty() && https == isDisabled(members)) {
            throw new FatalException(
                    "The url and the member tls disagree on whether to encrypt.",
                    "Use https:// with TLS, and http:// without.");
        }
        files = PemFiles.of(members);
        verifiesHostName = mode(members).equals("verifyidentity");
    }

    static boolean isDisabled(Map<String, String> members) {
        return mode(members).equals("disabled");
    }

    private static String mode(Map<String, String> members) {
        return members.getOrDefault("mode", "verify_identity")
                .replaceAll("[-_ ]", "")
                .toLowerCase(Locale.ROOT);
    }

    boolean verifiesHostName() {
        return verifiesHostName;
    }

    /** Reads the PEM files. */
    SSLContext context() {
        return files.context();
    }
}
