package io.duckula.common.probe;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a job serves its probes and metrics.
 *
 * @param host a name or an address; one of IPv6 is in brackets
 * @param port 0 for any free one
 */
public record ProbeAddress(String host, int port) {
    public static final String VARIABLE = "DUCKULA_HTTP";

    private static final String LOOPBACK = "127.0.0.1";
    private static final Pattern FORM = Pattern.compile("(?:([\\w.-]+|\\[[\\w:.%]+]):)?([0-9]{1,5})");
    private static final int HIGHEST_PORT = 65_535;

    /**
     * Reads {@link #VARIABLE}: {@code HOST:PORT}, a port on loopback, or {@code off}, which gives nothing. Unset, it
     * means a free port on loopback.
     *
     * @throws InvalidInputException if it is none of these
     */
    public static Optional<ProbeAddress> from(Map<String, String> environment) {
        String text = UserInput.trim(environment.getOrDefault(VARIABLE, ""));
        if (text.equalsIgnoreCase("off")) {
            return Optional.empty();
        }
        Matcher parts = FORM.matcher(text.isEmpty() ? "0" : text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > HIGHEST_PORT) {
            throw new InvalidInputException(
                    "The variable " + VARIABLE + " is not an address.",
                    "Write HOST:PORT, such as 0.0.0.0:2780, with port 0 for any free one; or write off.");
        }
        String host = parts.group(1);
        return Optional.of(new ProbeAddress(host == null ? LOOPBACK : host, Integer.parseInt(parts.group(2))));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
