package io.duckula.kafka.support;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Suggests what a misspelt name was meant to be. */
final class Spelling {
    private Spelling() {}

    /** A question that names the nearest known name, followed by a space; empty if none is near. */
    static String suggestion(String typed, Collection<String> known) {
        String lowerCase = typed.toLowerCase(Locale.ROOT);
        return known.stream()
                .sorted()
                .min(Comparator.comparingInt(name -> distance(lowerCase, name)))
                .filter(name -> distance(lowerCase, name) <= Math.max(2, name.length() / 4))
                .map(name -> "Did you mean '" + name + "'? ")
                .orElse("");
    }

    /** How many characters must be inserted, removed or replaced. */
    private static int distance(String left, String right) {
        int[] previous = IntStream.rangeClosed(0, right.length()).toArray();
        for (int i = 0; i < left.length(); i++) {
            int[] current = new int[previous.length];
            current[0] = i + 1;
            for (int j = 0; j < right.length(); j++) {
                int replace = previous[j] + (left.charAt(i) == right.charAt(j) ? 0 : 1);
                current[j + 1] = Math.min(replace, Math.min(previous[j + 1], current[j]) + 1);
            }
            previous = current;
        }
        return previous[right.length()];
    }
}
