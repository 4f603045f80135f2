package io.duckula.ops.console.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.tapestry5.internal.plastic.asm.ByteVector;

/**
 * Lets Tapestry 5.9.0 run on a Java that is later than itself. It reads the JDK's interfaces for their methods and
 * annotations, whose form has not changed, but its copy of ASM refuses a class file by the version number alone. No
 * setting turns that check off, and Tapestry reads through its own class loader, so the one constant is raised in memory.
 */
final class ClassFileLimit {
    /** The instructions of {@code if (readShort(offset + 6) > LIMIT)}. */
    private static final Pattern CHECK = Pattern.compile("(?s)\\x10\\x06\\x60\\xb6..\\x10(.)\\xa4");

    private static boolean lifted;

    private ClassFileLimit() {}

    /** Call it before Tapestry starts. It runs on every Java, so that an upgrade which breaks it fails any test of a page. */
    static synchronized void lift() {
        if (lifted) {
            return;
        }
        try (InputStream in = requireNonNull(ByteVector.class.getResourceAsStream("ClassReader.class"))) {
            byte[] reader = in.readAllBytes();
            List<MatchResult> checks =
                    CHECK.matcher(new String(reader, ISO_8859_1)).results().toList();
            if (checks.size() != 1) {
                throw new IllegalStateException("This Tapestry is not the one that duckula was built with");
            }
            reader[checks.get(0).start(1)] = Byte.MAX_VALUE;
            MethodHandles.privateLookupIn(ByteVector.class, MethodHandles.lookup())
                    .defineClass(reader);
            lifted = true;
        } catch (IOException | IllegalAccessException e) {
            throw new IllegalStateException("Cannot prepare Tapestry for this Java", e);
        }
    }
}
