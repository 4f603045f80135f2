package io.duckula.common.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * AES-256-GCM. A nonce is a keyed hash of the text and of the spec that holds it, so encrypting the same secret again
 * gives the same bytes, different texts never share a nonce, and two specs do not show that they share a password.
 */
final class SecretKey {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int ID_BYTES = 4;

    private final byte[] cipherKey;
    private final byte[] nonceKey;
    private final byte[] derivingKey;
    private final String id;
    private final String material;

    SecretKey(String material) {
        this.material = material;
        byte[] master = material.getBytes(UTF_8);
        this.cipherKey = hash(master, "cipher");
        this.nonceKey = hash(master, "nonce");
        this.derivingKey = hash(master, "derive");
        this.id = HexFormat.of().formatHex(hash(master, "id"), 0, ID_BYTES);
    }

    /** The text from which it is made. */
    String material() {
        return material;
    }

    /** Tells keys apart without revealing them. */
    String id() {
        return id;
    }

    /** A secret for another use, which reveals neither this key nor the secret for any other use. */
    String derive(String purpose) {
        return HexFormat.of().formatHex(hash(derivingKey, purpose));
    }

    /** The nonce and the cipher text, in URL-safe Base64. */
    String encrypt(String text, String owner) {
        byte[] nonce = Arrays.copyOf(hash(nonceKey, owner + "\0" + text), NONCE_BYTES);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(text.getBytes(UTF_8));
            ByteBuffer both =
                    ByteBuffer.allocate(nonce.length + sealed.length).put(nonce).put(sealed);
            return Base64.getUrlEncoder().withoutPadding().encodeToString(both.array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-GCM", e);
        }
    }

    /** The text, or null if what {@link #encrypt} gave was altered. */
    @Nullable
    String decrypt(String encrypted) {
        try {
            byte[] both = Base64.getUrlDecoder().decode(encrypted);
            if (both.length < NONCE_BYTES + TAG_BITS / Byte.SIZE) {
                return null;
            }
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(both, NONCE_BYTES));
            return new String(cipher.doFinal(both, NONCE_BYTES, both.length - NONCE_BYTES), UTF_8);
        } catch (AEADBadTagException | IllegalArgumentException e) {
            return null;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-GCM", e);
        }
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(cipherKey, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }

    private static byte[] hash(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has HMAC-SHA256", e);
        }
    }
}
