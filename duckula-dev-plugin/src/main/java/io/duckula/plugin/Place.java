package io.duckula.plugin;

/** Where in the user's specs a {@link Finding} belongs. A part that is not known is empty, or 0. Immutable. */
public final class Place {
    /** The place of a finding that belongs to no spec. */
    public static final Place NONE = new Place("", 0, "", "");

    private final String file;
    private final int line;
    private final String spec;
    private final String member;

    private Place(String file, int line, String spec, String member) {
        this.file = file;
        this.line = line;
        this.spec = spec;
        this.member = member;
    }

    /** A place with these parts. The host calls this; a plugin names only an option, with {@link Finding#about}. */
    public static Place of(String file, int line, String spec, String member) {
        return new Place(file, line, spec, member);
    }

    /** This place without its file and line, for someone who has never seen that text. */
    public Place withoutLine() {
        return new Place("", 0, spec, member);
    }

    /** The name of the file that was applied. */
    public String file() {
        return file;
    }

    /** The line in that file, counted from 1. */
    public int line() {
        return line;
    }

    /** The spec's kind and id, as in {@code task/orders}. */
    public String spec() {
        return spec;
    }

    /** The member or option, with dots between its levels and lists counted from 1, as in {@code filters.2.table}. */
    public String member() {
        return member;
    }

    /** The start of a message, such as {@code shop.yaml:7: task/orders: }. */
    @Override
    public String toString() {
        return (line == 0 ? "" : file + ":" + line + ": ") + (spec.isEmpty() ? "" : spec + ": ");
    }
}
