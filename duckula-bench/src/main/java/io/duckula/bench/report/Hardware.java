package io.duckula.bench.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Describes the machine that the benchmark runs on. */
public final class Hardware {
    private static final Path PROCESSORS = Path.of("/proc/cpuinfo");

    private Hardware() {}

    public static String describe() throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return "%s cores of %s with %s GB, %s, Java %s"
                .formatted(
                        system.getAvailableProcessors(),
                        processor(system.getArch()),
                        Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                        system.getName(),
                        System.getProperty("java.version"));
    }

    private static String processor(String architecture) throws IOException {
        if (!Files.isReadable(PROCESSORS)) {
            return architecture;
        }
        return Files.readAllLines(PROCESSORS).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(architecture);
    }
}
