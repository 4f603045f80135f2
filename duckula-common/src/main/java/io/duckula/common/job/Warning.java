package io.duckula.common.job;

import io.duckula.plugin.Code;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Something an operator must know about a job, kept until it is cleared.
 *
 * @param key identifies the cause, such as {@code truncate:shop.orders}
 * @param code the kind of cause, such as {@code truncate}; it always follows from the key
 * @param since when it was first raised, as an ISO instant
 */
public record Warning(String key, String code, String message, String cure, String since) {
    private static final Pattern KIND = Pattern.compile("[a-z][a-z0-9-]{0,39}(?=:|$)");

    public Warning {
        Matcher kind = KIND.matcher(key);
        code = kind.lookingAt() ? kind.group() : Code.UNSPECIFIED.toString();
    }

    public Warning(String key, String message, String cure, String since) {
        this(key, "", message, cure, since);
    }

    /** Its key, message and cure, as people are shown them. */
    public String describe() {
        return "[" + key + "] " + message + " " + cure;
    }
}
