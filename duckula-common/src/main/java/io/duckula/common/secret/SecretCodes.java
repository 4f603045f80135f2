package io.duckula.common.secret;

import io.duckula.plugin.Code;

/** The codes of secrets that cannot be had. */
public final class SecretCodes {
    public static final Code NEXT_KEY_MISSING = Code.of("secret-next-key");
    public static final Code WRONG_KEY = Code.of("secret-key");
    public static final Code DAMAGED = Code.of("secret-damaged");
    public static final Code MISSING = Code.of("secret-missing");
    public static final Code LATER_FORMAT = Code.of("secret-later-format");

    private SecretCodes() {}
}
