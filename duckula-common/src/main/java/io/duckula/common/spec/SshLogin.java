package io.duckula.common.spec;

import io.duckula.common.net.Address;
import io.duckula.common.secret.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An account on an SSH server. It has a private key, a password or both.
 *
 * @param privateKey the text of the key, not its path
 * @param hostKeys the keys that the host may identify itself with; while there is none, every connection is refused
 */
public record SshLogin(
        String host,
        int port,
        String user,
        @Nullable Secret privateKey,
        @Nullable Secret passphrase,
        @Nullable Secret password,
        List<HostKey> hostKeys) {
    private static final int DEFAULT_PORT = 22;

    static SshLogin read(FieldReader members) {
        String host = members.required("host", FieldValues::host, "localhost");
        Address address = FieldValues.address(host, members.optional("port", FieldValues::port, DEFAULT_PORT));
        SshLogin login = new SshLogin(
                address.host(),
                address.port(),
                members.required("user"),
                members.secret("privateKey"),
                members.secret("passphrase"),
                members.secret("password"),
                members.list("hostKey", HostKey::parse));
        if (!members.has("privateKey") && !members.has("password")) {
            members.refuse(
                    "user",
                    "There is neither a privateKey nor a password to log in with.",
                    "Add one, such as privateKey: ${file:/home/me/.ssh/id_ed25519}.");
        } else if (members.has("passphrase") && !members.has("privateKey")) {
            members.refuse("passphrase", "There is a passphrase, but no privateKey.", "Add the key, or remove it.");
        }
        return login;
    }

    /** Such as {@code duckula@worker1:22}. */
    @Override
    public String toString() {
        return user + "@" + new Address(host, port);
    }
}
