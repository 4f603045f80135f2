package io.duckula.common.spec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.duckula.common.text.Sha256;
import io.duckula.plugin.InvalidInputException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The public key by which an SSH server is recognised.
 *
 * @param type such as {@code ssh-ed25519}
 * @param encoded the key in SSH's wire form, as Base64
 */
public record HostKey(String type, String encoded) {
    private static final Pattern LINE = Pattern.compile(
            "(?:[^\\s@]\\S*\\s+)?(ssh-ed25519|ssh-ed448|ssh-rsa|ecdsa-sha2-nistp(?:256|384|521))\\s+([A-Za-z0-9+/]+=*)(?:[ \\t].*)?");

    /** A key as a server sent it. */
    public static HostKey of(byte[] wireForm) {
        int length = ByteBuffer.wrap(wireForm).getInt();
        return new HostKey(
                new String(wireForm, Integer.BYTES, length, US_ASCII),
                Base64.getEncoder().encodeToString(wireForm));
    }

    /** Reads a line of a {@code .pub} file, of {@code known_hosts} or of {@code ssh-keyscan}. */
    static HostKey parse(String line) {
        Matcher parts = LINE.matcher(line);
        if (parts.matches()) {
            byte[] wireForm = decode(parts.group(2));
            if (isWhole(wireForm) && of(wireForm).type.equals(parts.group(1))) {
                return of(wireForm);
            }
        }
        throw new InvalidInputException(
                "The hostKey is not a whole public key.",
                "Write the line of the server's /etc/ssh/ssh_host_ed25519_key.pub, not a fingerprint or a path.");
    }

    /** As {@code ssh-keygen -l} prints it. */
    public String fingerprint() {
        return "SHA256:"
                + Base64.getEncoder()
                        .withoutPadding()
                        .encodeToString(Sha256.newDigest().digest(decode(encoded)));
    }

    /** As it is written in a spec. */
    @Override
    public String toString() {
        return type + " " + encoded;
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException cutShort) {
            return new byte[0];
        }
    }

    /** A key is its type and at least one more field, each with its length in front. */
    private static boolean isWhole(byte[] wireForm) {
        ByteBuffer rest = ByteBuffer.wrap(wireForm);
        int fields = 0;
        while (rest.remaining() >= Integer.BYTES) {
            int length = rest.getInt();
            if (length < 0 || length > rest.remaining()) {
                return false;
            }
            rest.position(rest.position() + length);
            fields++;
        }
        return fields > 1 && !rest.hasRemaining();
    }
}
