package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.Comparator;
import java.util.regex.Pattern;

/** Names one spec. Its id is safe as the name of a ZooKeeper node and of a file. */
public record SpecKey(Kind kind, String id) implements Comparable<SpecKey> {
    /** ZooKeeper refuses characters beyond the basic plane. */
    private static final Pattern ID =
            Pattern.compile("(?![.-])[[\\p{L}\\p{M}\\p{Nd}_.-]&&[\\x{0}-\\x{d7ff}]]{1,64}(?<!\\.)");

    private static final Comparator<SpecKey> ORDER =
            Comparator.comparing(SpecKey::kind).thenComparing(SpecKey::id);

    /**
     * Checks the id.
     *
     * @throws InvalidInputException if it is not allowed
     */
    public SpecKey {
        checkId(id);
    }

    /** The inverse of {@link #toString}. */
    public static SpecKey parse(String text) {
        String[] parts = text.split("/", 2);
        return new SpecKey(Kind.parse(parts[0]), parts[parts.length - 1]);
    }

    static String checkId(String id) {
        if (!ID.matcher(id).matches()) {
            throw new InvalidInputException(
                    "The id" + UserInput.quoteIfPlain(id) + " is not allowed.",
                    "Use 1 to 64 letters, digits, '_', '-' and '.', with no '-' or '.' first and no '.' last.");
        }
        return id;
    }

    @Override
    public int compareTo(SpecKey other) {
        return ORDER.compare(this, other);
    }

    /** Such as {@code task/users}. */
    @Override
    public String toString() {
        return kind + "/" + id;
    }
}
