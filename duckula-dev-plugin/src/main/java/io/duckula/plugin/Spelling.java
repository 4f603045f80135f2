package io.duckula.plugin;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares the names that people type, so that a plugin forgives and explains the same slips as duckula itself. */
public final class Spelling {
    private static final Pattern IGNORED = Pattern.compile("[\\p{Cf}_-]");
    private static final int LONGEST_COMPARED = 64;

    private Spelling() {}

    /**
     * The form in which the spellings of a name are equal: without letter case and width, dashes, underscores, invisible
     * characters and surrounding blanks.
     */
    public static String fold(String name) {
        String plain = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        return IGNORED.matcher(plain).replaceAll("").strip();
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
        if (nearest != null || typed.length() < 3) {
            return nearest;
        }
        for (String candidate : known) {
            if (typed.startsWith(fold(candidate)) || fold(candidate).startsWith(typed)) {
                return candidate;
            }
        }
        // The slip may be in the name of a section.
        int dot = typed.indexOf('.');
        return dot < 0
                ? null
                : nearest(
                        typed.substring(0, dot),
                        known.stream().filter(name -> !name.contains(".")).toList());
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
