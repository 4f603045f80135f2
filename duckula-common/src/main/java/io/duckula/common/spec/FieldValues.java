package io.duckula.common.spec;

import io.duckula.common.net.Address;
import io.duckula.common.rule.Rules;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the text of a member into its value. Each method throws {@link InvalidInputException} if it cannot. */
public final class FieldValues {
    private static final Pattern ADDRESS = Pattern.compile(
            "(?:(?<name>[\\p{L}\\p{N}_.-]+)|\\[(?<bracketed>[\\w:.%]+)])(?::(?<port>\\d+))?|(?<bare>\\p{XDigit}*:\\p{XDigit}*:[\\w:.%]*)");
    private static final int MAX_PORT = 65_535;
    private static final long MAX_SERVER_ID = 0xFFFF_FFFFL;

    private FieldValues() {}

    static int port(String text) {
        return (int) number(text, "port", MAX_PORT);
    }

    static boolean flag(String text) {
        return switch (UserInput.fold(text)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default ->
                throw new InvalidInputException(UserInput.quote(text) + " is not a truth value.", "Use true or false.");
        };
    }

    public static long serverId(String text) {
        return number(text, "serverId", MAX_SERVER_ID);
    }

    static long number(String text, String what, long max) {
        String digits = UserInput.ascii(text);
        long number = digits.matches("[0-9]{1,18}|[1-9][0-9]{0,2}([,_][0-9]{3}){1,5}")
                ? Long.parseLong(digits.replaceAll("[,_]", ""))
                : 0;
        if (number < 1 || number > max) {
            throw new InvalidInputException(
                    "The " + what + " " + UserInput.quote(text) + " is not allowed.",
                    "Write a whole number from 1 to " + max + ".");
        }
        return number;
    }

    /** The same text, once it is known to be an {@link #address}. */
    static String host(String text) {
        address(text, MAX_PORT);
        return text;
    }

    public static Address address(String text, int defaultPort) {
        Matcher parts = ADDRESS.matcher(UserInput.ascii(text));
        if (!parts.matches()) {
            throw new InvalidInputException(
                    "The host " + UserInput.quote(text) + " is malformed.",
                    "Write a name or an IP address, and :PORT after it if you like; no scheme, user or database.");
        }
        String host = Stream.of("name", "bracketed", "bare")
                .map(parts::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        return new Address(host, parts.group("port") == null ? defaultPort : port(parts.group("port")));
    }

    static Path path(String text) {
        if (text.contains("\n") || text.startsWith("-----BEGIN")) {
            throw new InvalidInputException("This is not the path of a file.", "Give the path, not the content.");
        }
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new InvalidInputException(
                    "This path cannot be used here: " + e.getReason() + ".",
                    "Rename the file, or run duckula in a UTF-8 locale.",
                    e);
        }
    }

    static Rules rules(String text, boolean stored) {
        Rules rules = Rules.parse(text);
        if (rules.all().isEmpty()) {
            throw new InvalidInputException("There is no rule.", "Write one, such as shop`orders`{'topic':'orders'}.");
        }
        return stored ? rules : rules.requireCurrentItems();
    }
}
