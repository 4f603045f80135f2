package io.duckula.bench;

import io.duckula.bench.peer.StockConnector;
import io.duckula.bench.peer.WireLimit;
import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A program that drains a backlog and exits. All get the same Java, heap and collector.
 *
 * @param printsRows whether it prints a JSON line for each change; if not, it prints one line at the first and one at the last
 */
record Contender(String name, boolean printsRows, Function<Backlog, List<String>> command) {
    private static final String JAVA_HOME = System.getProperty("java.home");
    private static final List<String> JVM_OPTIONS =
            List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8");

    /** The packaged {@code duckula tail}, as users run it. */
    static Contender tail(Path distribution) {
        return new Contender(
                "duckula tail",
                true,
                backlog -> List.of(
                        distribution.resolve("bin/duckula").toString(),
                        "tail",
                        "--source",
                        "mysql://root@" + Ports.HOST + ":" + backlog.port(),
                        "--rule",
                        Orders.DATABASE + "`" + Orders.TABLE + "`{}",
                        "--from",
                        backlog.from(),
                        "--until",
                        backlog.until()));
    }

    static Contender stockConnector() {
        return new Contender("stock connector + Jackson", true, backlog -> java(StockConnector.class, backlog));
    }

    static Contender wireLimit() {
        return new Contender("wire limit", false, backlog -> java(WireLimit.class, backlog));
    }

    /** Starts it in a fresh JVM, with its log on our standard error. */
    Process start(Backlog backlog) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command.apply(backlog)).redirectError(Redirect.INHERIT);
        builder.environment().put("JAVA_HOME", JAVA_HOME);
        builder.environment().put("MYSQL_PWD", "");
        builder.environment().putIfAbsent("DUCKULA_LOG", "warn");
        return builder.start();
    }

    /** Waits for the end of a run whose output has been read, and fails unless it succeeded. */
    void awaitSuccess(Process process) throws IOException, InterruptedException {
        process.getOutputStream().close();
        if (process.waitFor() != 0) {
            throw new IOException(name + " exited with " + process.exitValue() + ".");
        }
    }

    private static List<String> java(Class<?> main, Backlog backlog) {
        List<String> command =
                new ArrayList<>(List.of(Path.of(JAVA_HOME, "bin", "java").toString()));
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(String.valueOf(backlog.port()), backlog.from(), backlog.until()));
        return command;
    }
}
