package io.duckula.common.text;

import io.duckula.plugin.InvalidInputException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.TreeSet;

/** Reads a time zone in the spellings of Java and of MySQL. */
public final class TimeZones {
    private TimeZones() {}

    /**
     * The zone of a region such as {@code Asia/Shanghai}, in any letter case, or of an offset such as {@code +8:00}.
     *
     * @throws InvalidInputException for anything else, abbreviations such as {@code CST} included
     */
    public static ZoneId parse(String text) {
        String name = UserInput.ascii(UserInput.unquote(text));
        String id = ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .orElseGet(() -> name.toUpperCase(Locale.ROOT).replaceFirst("([+-])(\\d:)", "$10$2"));
        try {
            return ZoneId.of(id);
        } catch (DateTimeException e) {
            String nearest =
                    name.contains("/") ? UserInput.nearest(name, new TreeSet<>(ZoneId.getAvailableZoneIds())) : null;
            throw new InvalidInputException(
                    "The time zone " + UserInput.quote(name) + " is unknown or ambiguous.",
                    nearest != null
                            ? "Did you mean '" + nearest + "'?"
                            : "Name a region such as Asia/Shanghai, or an offset such as +08:00.",
                    e);
        }
    }
}
