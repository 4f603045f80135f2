package io.duckula.tls;

import io.duckula.plugin.Finding;
import io.duckula.plugin.OptionException;
import io.duckula.plugin.Spelling;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code tls.mode} asks of a connection, to a source or to any target. */
public enum TlsMode {
    DISABLED,
    /** Encrypted if the server can, without checking who answers. */
    PREFERRED,
    /** Encrypted, without checking who answers. */
    REQUIRED,
    /** Encrypted, to a server whose certificate a trusted authority has signed. */
    VERIFY_CA,
    /** As {@link #VERIFY_CA}, and the certificate is for the host's name. */
    VERIFY_IDENTITY;

    /** The mode of this name, in any spelling. Throws {@link OptionException} if there is none. */
    static TlsMode parse(String text) {
        return Stream.of(values())
                .filter(mode -> Spelling.fold(mode.name()).equals(Spelling.fold(text)))
                .findFirst()
                .orElseThrow(() -> new OptionException(
                        "tls.mode",
                        "There is no such tls.mode.",
                        Spelling.suggest(
                                text,
                                Stream.of(values())
                                        .map(mode -> mode.name().toLowerCase(Locale.ROOT))
                                        .toList())));
    }

    public boolean verifies() {
        return this == VERIFY_CA || this == VERIFY_IDENTITY;
    }

    /**
     * What {@code check} says of a connection in this mode: nothing if it is verified, or never leaves the machine.
     *
     * @param server completes "The link to"
     */
    public Optional<Finding> warning(String server, Collection<String> hosts) {
        if (verifies() || hosts.stream().allMatch(TlsMode::isLoopback)) {
            return Optional.empty();
        }
        return Optional.of(Finding.warning(
                TlsCodes.UNVERIFIED,
                "The link to " + server + (this == DISABLED ? " is not encrypted" : " does not verify who answers")
                        + ", so others on the network could read or alter it.",
                "Turn on TLS in the server, and set tls.ca to the authority of its certificate."));
    }

    /** Looks a name up, but connects to nothing. */
    public static boolean isLoopback(String host) {
        try {
            return InetAddress.getByName(host).isLoopbackAddress();
        } catch (UnknownHostException reportedWhenConnecting) {
            return false;
        }
    }
}
