package io.duckula.task.position;

/** A byte offset in a binlog file, which means something on one server only. Files are ordered by their number. */
public record FilePosition(String file, long offset) implements Comparable<FilePosition> {
    /** Where a file's first event starts, after the magic number. */
    public static final long FIRST_EVENT = 4;

    private static final int MAX_NUMBER_DIGITS = 18;

    /** The start of a file. */
    public static FilePosition startOf(String file) {
        return new FilePosition(file, FIRST_EVENT);
    }

    /** The number that ends a file's name, or -1 if it was renamed to have none. */
    public static long numberOf(String file) {
        int dot = file.lastIndexOf('.');
        int digits = file.length() - dot - 1;
        if (dot < 0 || digits == 0 || digits > MAX_NUMBER_DIGITS) {
            return -1;
        }
        long number = 0;
        for (int i = dot + 1; i < file.length(); i++) {
            int digit = file.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = number * 10 + digit;
        }
        return number;
    }

    @Override
    public int compareTo(FilePosition other) {
        if (file.equals(other.file)) {
            return Long.compare(offset, other.offset);
        }
        int byNumber = Long.compare(numberOf(file), numberOf(other.file));
        return byNumber != 0 ? byNumber : file.compareTo(other.file);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
