package io.duckula.ops.form;

import io.duckula.common.spec.SpecDocument;
import io.duckula.plugin.InvalidInputException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps even encrypted secrets away from the browser. A marker stands for each, and is exchanged for it again when the
 * text comes back. It has the form of a mistyped reference, so {@code duckula apply} refuses it as a password.
 */
public final class KeptSecrets {

    private static final Pattern ENCRYPTED = Pattern.compile("\\$\\{encrypted:[^{}]*}");
    private static final Pattern MARKER = Pattern.compile("\\$\\{kept_[0-9a-f]+}");

    private KeptSecrets() {}

    public static String hide(String text) {
        return ENCRYPTED.matcher(text).replaceAll(secret -> Matcher.quoteReplacement(marker(secret.group())));
    }

    /** Throws {@link InvalidInputException} if none of these specs has the secret of some marker. */
    public static String restore(String text, Collection<SpecDocument> stored) {
        Map<String, String> secrets = new HashMap<>();
        stored.forEach(document -> ENCRYPTED
                .matcher(document.members().toString())
                .results()
                .forEach(secret -> secrets.put(marker(secret.group()), secret.group())));
        return MARKER.matcher(text).replaceAll(marker -> {
            String secret = secrets.get(marker.group());
            if (secret == null) {
                throw new InvalidInputException(
                        marker.group() + " stands for a secret that is not stored here, or not any more.",
                        "Write the secret itself in its place.");
            }
            return Matcher.quoteReplacement(secret);
        });
    }

    private static String marker(String encrypted) {
        return "${kept_" + Revision.digest(encrypted) + "}";
    }
}
