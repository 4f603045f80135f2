package io.duckula.common.text;

/** Keeps stored messages within bounds. */
public final class MessageLimits {
    private static final String GAP = " ... ";

    private MessageLimits() {}

    /** The text in at most {@code longest} characters. The middle goes, since a message ends with its cure. */
    public static String shorten(String text, int longest) {
        if (text.length() <= longest) {
            return text;
        }
        int half = (longest - GAP.length()) / 2;
        int headEnd = Character.isLowSurrogate(text.charAt(half)) ? half - 1 : half;
        int tailStart = text.length() - half;
        return text.substring(0, headEnd)
                + GAP
                + text.substring(Character.isLowSurrogate(text.charAt(tailStart)) ? tailStart + 1 : tailStart);
    }
}
