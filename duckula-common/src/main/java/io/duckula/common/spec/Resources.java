package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a launcher gives to a job's process.
 *
 * @param memoryMib for the whole process, heap included
 * @param millicores null for no limit
 */
public record Resources(int memoryMib, @Nullable Integer millicores) {
    public static final Resources DEFAULT = new Resources(512, null);

    private static final int MIN_MEMORY_MIB = 256;
    private static final int MAX_MEMORY_MIB = 1 << 20;
    private static final int MAX_MILLICORES = 1_000_000;
    private static final Pattern MEMORY = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?(?:([mg])i?b?)?");
    private static final Pattern CPU = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?(m)?");

    static Resources read(FieldReader job) {
        FieldReader members = job.mapping("resources");
        return new Resources(
                members.optional("memory", Resources::memory, DEFAULT.memoryMib),
                members.optional("cpu", Resources::cpu));
    }

    /** The rest is left to the JVM itself and to native buffers. */
    public int heapMib() {
        return Math.max(memoryMib / 2, memoryMib - DEFAULT.memoryMib);
    }

    private static int memory(String text) {
        Matcher parts = MEMORY.matcher(UserInput.ascii(text).toLowerCase(Locale.ROOT));
        long mib = parts.matches() ? scaled(parts.group(1), "g".equals(parts.group(2)) ? 1024 : 1) : 0;
        if (mib < MIN_MEMORY_MIB || mib > MAX_MEMORY_MIB) {
            throw new InvalidInputException(
                    "The memory " + UserInput.quote(text) + " is not allowed.",
                    "Write a size from 256Mi to 1024Gi, such as 512Mi or 2Gi.");
        }
        return (int) mib;
    }

    private static int cpu(String text) {
        Matcher parts = CPU.matcher(UserInput.ascii(text).toLowerCase(Locale.ROOT));
        long millicores = parts.matches() ? scaled(parts.group(1), parts.group(2) == null ? 1000 : 1) : 0;
        if (millicores < 1 || millicores > MAX_MILLICORES) {
            throw new InvalidInputException(
                    "The cpu " + UserInput.quote(text) + " is not allowed.",
                    "Write cores or thousandths of a core, such as 2, 0.5 or 500m.");
        }
        return (int) millicores;
    }

    private static long scaled(String number, int factor) {
        return new BigDecimal(number).multiply(BigDecimal.valueOf(factor)).longValue();
    }
}
