package io.duckula.common.text;

import io.duckula.plugin.Spelling;
import java.text.Normalizer;
import java.util.Collection;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Normalises text that people type, and suggests corrections for names. */
public final class UserInput {
    private static final Pattern HARMLESS = Pattern.compile("[\\p{L}\\p{N}_+./-]{1,64}");
    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"|'[^']*+'|[“”][^“”]*+[“”]|[‘’][^‘’]*+[‘’]");

    private UserInput() {}

    /** Whether the character is white space, or one of the invisible ones that come along with pasted text. */
    public static boolean isBlank(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || Character.getType(character) == Character.FORMAT;
    }

    /** The text without {@linkplain #isBlank blanks} at either end. */
    public static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (end > start && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** As {@link Spelling#fold}. */
    public static String fold(String name) {
        return Spelling.fold(name);
    }

    /**
     * The trimmed text with ASCII in place of the full-width letters, digits and punctuation of a Chinese input method,
     * and without invisible characters. For numbers, addresses and times; not for names or secrets.
     */
    public static String ascii(String text) {
        return trim(INVISIBLE
                .matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceAll(""));
    }

    /** The trimmed text without one pair of quotes, straight or curly, if they hold all of it and no other such quote. */
    public static String unquote(String text) {
        String trimmed = trim(text);
        return QUOTED.matcher(trimmed).matches() ? trimmed.substring(1, trimmed.length() - 1) : trimmed;
    }

    /**
     * A word in quotes for an error message. Anything but a plain word is withheld, because a slip of the syntax can run
     * a password into its neighbour.
     */
    public static String quote(String word) {
        return HARMLESS.matcher(word).matches() ? "'" + word + "'" : "(not shown)";
    }

    /** As {@link #quote}, after a blank, but empty for a word that is withheld. */
    public static String quoteIfPlain(String word) {
        return HARMLESS.matcher(word).matches() ? " " + quote(word) : "";
    }

    /** As {@link Spelling#suggest}. */
    public static String suggest(String unknown, Collection<String> known) {
        return Spelling.suggest(unknown, known);
    }

    /** As {@link Spelling#nearest}. */
    public static @Nullable String nearest(String unknown, Collection<String> known) {
        return Spelling.nearest(unknown, known);
    }
}
