package io.duckula.common.text;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Forgives, or explains, the slips in what people type. */
public final class Typed {
    private static final Pattern HARMLESS = Pattern.compile("[\\p{L}\\p{N}_+./-]{1,64}");
    private static final int LONGEST_COMPARED = 64;

    private Typed() {}

    /** Whether the character is white space, or one of the invisible ones that come along with pasted text. */
    public static boolean isBlank(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == '\u200b'
                || character == '\ufeff';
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

    /** A name without letter case and width, dashes and underscores, under which its spellings compare equal. */
    public static String fold(String name) {
        return Normalizer.normalize(trim(name), Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replace("_", "")
                .replace("-", "");
    }

    /**
     * A word in quotes for an error message. Anything but a plain word is withheld, because a slip of the syntax can run
     * a password into its neighbour.
     */
    public static String quote(String word) {
        return HARMLESS.matcher(word).matches() ? "'" + word + "'" : "(not shown)";
    }

    /** The cure for an unknown name: the nearest of the known ones if any is near, and all of them. */
    public static String suggest(String unknown, Collection<String> known) {
        String choices = "Use one of: " + String.join(", ", known) + ".";
        String nearest = nearest(unknown, known);
        return nearest == null ? choices : "Did you mean '" + nearest + "'? " + choices;
    }

    /** The known name that the unknown one is most likely a slip for, or null if none is near. */
    public static @Nullable String nearest(String unknown, Collection<String> known) {
        String typed = fold(unknown);
        if (typed.length() > LONGEST_COMPARED) {
            return null;
        }
        String nearest = null;
        int least = Math.max(1, typed.length() / 3) + 1;
        for (String candidate : known) {
            int distance = distance(typed, fold(candidate));
            if (distance < least) {
                least = distance;
                nearest = candidate;
            }
        }
        return nearest != null || typed.length() < 3
                ? nearest
                : known.stream()
                        .filter(name ->
                                typed.startsWith(fold(name)) || fold(name).startsWith(typed))
                        .findFirst()
                        .orElse(null);
    }

    /** Edit distance, in which swapping two neighbours counts as one edit. */
    private static int distance(String left, String right) {
        int[][] edits = new int[left.length() + 1][right.length() + 1];
        for (int i = 0; i <= left.length(); i++) {
            for (int j = 0; j <= right.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && left.charAt(i - 1) == right.charAt(j - 2)
                        && left.charAt(i - 2) == right.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[left.length()][right.length()];
    }
}
