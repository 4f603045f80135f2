package io.duckula.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.ops.launch.local.LogFile;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code duckula} command. A subcommand prints its results to its command line's {@code getOut()}, and fails by
 * throwing. Every subcommand is instantiated at each start, so its fields hold only options.
 */
@Command(
        name = "duckula",
        description = "Follows MySQL's binlog and delivers each committed row change.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        usageHelpWidth = 100,
        subcommands = {
            DemoCommand.class,
            ConsoleCommand.class,
            TailCommand.class,
            ApplyCommand.class,
            GetCommand.class,
            DeleteCommand.class,
            ImportCommand.class,
            CheckCommand.class,
            RunCommand.class,
            StartCommand.class,
            StopCommand.class,
            StatusCommand.class,
            LogsCommand.class,
            ServerCommand.class,
            ZooKeeperCommand.class,
            WarningsCommand.class,
            DeadLettersCommand.class,
            VerifyCommand.class,
            ReindexCommand.class,
            ResyncCommand.class,
            PositionCommand.class,
            SchemaCommand.class,
            BinlogCommand.class,
            UserCommand.class,
            HelpCommand.class,
        })
public final class Main {
    @Mixin
    final ZooKeeperOption zooKeeper = new ZooKeeperOption();

    private Main() {}

    /** Exits with 0 when done, 1 after a failure while running, 2 for bad input, and 3 if a target differs. */
    public static void main(String[] arguments) {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        LogFile.boundOwn();
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    /** Runs one command line, and returns its exit code. */
    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        int exitCode = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((failure, unused) -> reportUsage(failure))
                .setExecutionExceptionHandler((failure, command, unused) -> report(failure, err))
                .execute(arguments);
        if (out.checkError() && exitCode == ExitCode.OK) {
            err.println("Cannot write all of the output.");
            return ExitCode.SOFTWARE;
        }
        return exitCode;
    }

    private static int reportUsage(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        PrintWriter err = command.getErr();
        if (failure.getCause() instanceof DuckulaException cause) {
            return report(cause, err);
        }
        if (command.getParent() == null && !(failure instanceof UnmatchedArgumentException)) {
            err.println(failure.getMessage());
            command.usage(err);
            return ExitCode.USAGE;
        }
        err.println(failure.getMessage());
        UnmatchedArgumentException.printSuggestions(failure, err);
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int report(Exception failure, PrintWriter err) {
        if (failure instanceof DuckulaException explained) {
            err.println(explained.problem());
            err.println(explained.cure());
        } else {
            failure.printStackTrace(err);
        }
        err.flush();
        return failure instanceof InvalidInputException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
}
