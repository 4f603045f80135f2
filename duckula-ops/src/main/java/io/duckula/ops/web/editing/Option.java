package io.duckula.ops.web.editing;

/** One thing that can be chosen. */
public record Option(String value, String label, String detail, boolean chosen) {

    public static Option of(String value, boolean chosen) {
        return new Option(value, value, "", chosen);
    }
}
