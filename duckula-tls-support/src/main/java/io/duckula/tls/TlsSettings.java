package io.duckula.tls;

import io.duckula.plugin.OptionException;
import java.util.Map;

/**
 * The member {@code tls}, which means the same wherever it stands.
 *
 * @param mode the mode in effect, which verifies whenever there is a {@code ca}
 */
public record TlsSettings(TlsMode mode, PemFiles files) {
    /**
     * Reads no file. Throws {@link OptionException} if the members cannot be used.
     *
     * @param unset the mode if there is no member at all
     */
    public static TlsSettings of(Map<String, String> members, TlsMode unset) {
        String written = members.get("mode");
        TlsMode mode = written != null ? TlsMode.parse(written) : members.isEmpty() ? unset : TlsMode.VERIFY_IDENTITY;
        PemFiles files = PemFiles.of(members);
        if (files.ca() != null && mode == TlsMode.DISABLED) {
            throw new OptionException("tls.ca", "tls.ca is set, but tls.mode turns TLS off.", "Remove one of the two.");
        }
        return new TlsSettings(files.ca() != null && !mode.verifies() ? TlsMode.VERIFY_CA : mode, files);
    }

    /** The same, for a client that encrypts only with a certificate that it has verified. */
    public static TlsSettings ofVerifying(Map<String, String> members, TlsMode unset) {
        TlsSettings tls = of(members, unset);
        if (tls.isEnabled() && !tls.mode.verifies()) {
            throw new OptionException(
                    "tls.mode",
                    "This tls.mode would accept any certificate, which this kind of target does not offer.",
                    "Write verify_identity, or verify_ca to leave the host's name unchecked.");
        }
        return tls;
    }

    public boolean isEnabled() {
        return mode != TlsMode.DISABLED;
    }
}
