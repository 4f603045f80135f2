package io.duckula.common.rule;

import io.duckula.common.text.UserInput;

/** Puts ASCII in place of the punctuation that a Chinese input method or a word processor gives a rule's items. */
final class ItemPunctuation {
    private static final String TYPED = "“‘”’＂＇：，｛｝［］【】";
    private static final String ASCII = "\"'\"'\"':,{}[][]";

    private ItemPunctuation() {}

    /** Mends the object that opens at {@code start}, character for character. Text in straight quotes stays as it is. */
    static void straighten(char[] text, int start) {
        int depth = 0;
        int index = start;
        do {
            char typed = text[index];
            text[index] = UserInput.isBlank(typed) ? ' ' : ascii(typed);
            switch (text[index]) {
                case '{' -> depth++;
                case '}' -> depth--;
                case '"', '\'' -> index = closingQuote(text, index, typed != text[index]);
                default -> {}
            }
            index++;
        } while (depth > 0 && index < text.length);
    }

    private static int closingQuote(char[] text, int opening, boolean curly) {
        int index = opening + 1;
        while (index < text.length) {
            if ((curly ? ascii(text[index]) : text[index]) == text[opening]) {
                text[index] = text[opening];
                break;
            }
            index += text[index] == '\\' ? 2 : 1;
        }
        return index;
    }

    static char ascii(char typed) {
        int index = TYPED.indexOf(typed);
        return index < 0 ? typed : ASCII.charAt(index);
    }
}
