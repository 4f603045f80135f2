package io.duckula.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.DataFolder;
import io.duckula.common.Installation;
import io.duckula.common.text.Durations;
import io.duckula.common.text.UserInput;
import io.duckula.logging.LogConfigurator;
import io.duckula.logging.StandardStream;
import java.io.FileDescriptor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ScopeType;

/**
 * The {@code duckula} command. A subcommand prints its results to its command line's {@code getOut()}, and fails by
 * throwing. All of them are instantiated for the help, so their fields hold only options.
 */
@Command(
        name = "duckula",
        description = "Follows the log of MySQL or PostgreSQL and delivers each committed row change.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        usageHelpWidth = 100)
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            ConsoleCommand.class,
            TailCommand.class,
            ApplyCommand.class,
            ValidateCommand.class,
            GetCommand.class,
            DeleteCommand.class,
            ImportCommand.class,
            CheckCommand.class,
            PreviewCommand.class,
            RunCommand.class,
            StartCommand.class,
            StopCommand.class,
            RestartCommand.class,
            StatusCommand.class,
            HistoryCommand.class,
            LogsCommand.class,
            ServerCommand.class,
            ZooKeeperCommand.class,
            WarningsCommand.class,
            DeadLettersCommand.class,
            VerifyCommand.class,
            RowCommand.class,
            ReindexCommand.class,
            ResyncCommand.class,
            RequestsCommand.class,
            PositionCommand.class,
            SchemaCommand.class,
            BinlogCommand.class,
            UserCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            RotateKeyCommand.class,
            WebhookCommand.class,
            CompletionCommand.class,
            HelpCommand.class);

    /** What duckula needs of a runtime that has been cut down. A job would otherwise fail only when it first uses one. */
    private static final List<String> MODULES = List.of(
            "java.desktop",
            "java.management.rmi",
            "java.naming",
            "java.net.http",
            "java.security.jgss",
            "java.security.sasl",
            "java.sql",
            "jdk.httpserver",
            "jdk.unsupported");

    @Mixin
    final ZooKeeperOption zooKeeper = new ZooKeeperOption();

    private Main() {}

    /** Exits with 0 when done, 1 after a failure while running, 2 for bad input, 3 for a difference, and 143 for an unfinished job. */
    public static void main(String[] arguments) {
        StandardStream out = new StandardStream(FileDescriptor.out);
        StandardStream err = new StandardStream(FileDescriptor.err);
        System.setOut(out);
        System.setErr(err);
        List<String> missing = MODULES.stream()
                .filter(name -> ModuleLayer.boot().findModule(name).isEmpty())
                .toList();
        if (!missing.isEmpty()) {
            err.println("This Java lacks the modules " + String.join(", ", missing)
                    + ". Use a complete Java 17 or later, or add them with jlink.");
            System.exit(ExitCode.SOFTWARE);
        }
        DataFolder.protect(Installation.fromEnvironment());
        StringWriter failure = new StringWriter();
        int exitCode = run(
                new PrintWriter(out, true, UTF_8),
                new PrintWriter(err, true, UTF_8),
                new PrintWriter(failure),
                arguments);
        if (!failure.toString().isEmpty()) {
            if (LogConfigurator.isReplaced()) {
                LoggerFactory.getLogger(Main.class)
                        .error("{}", failure.toString().strip());
            }
            // All three may go to one file, and threads that are still closing must not push the error from its end.
            LogConfigurator.stop();
            out.endWith("");
            err.endWith(failure.toString());
        }
        System.exit(exitCode);
    }

    /** Runs one command line, and returns its exit code. */
    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return run(out, err, err, arguments);
    }

    private static int run(PrintWriter out, PrintWriter err, PrintWriter failures, String... arguments) {
        CommandLine commandLine = commandLine(arguments)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setSubcommandsCaseInsensitive(true)
                .registerConverter(Duration.class, Durations::parse)
                .setParameterExceptionHandler((failure, unused) -> ErrorPrinter.reportUsage(failure))
                .setExecutionExceptionHandler((failure, command, unused) -> ErrorPrinter.report(failure, failures));
        int exitCode;
        try {
            // A script with Windows line ends leaves a carriage return on its last argument, and pasting leaves blanks.
            exitCode = commandLine.execute(
                    Stream.of(arguments).map(UserInput::trim).toArray(String[]::new));
        } catch (VirtualMachineError | LinkageError failure) {
            exitCode = ErrorPrinter.report(failure, failures);
        }
        if (out.checkError() && exitCode == ExitCode.OK) {
            err.println("Cannot write all of the output.");
            return ExitCode.SOFTWARE;
        }
        return exitCode;
    }

    /** Has only the command that the arguments begin with, since describing all takes a quarter of a short command's time; or else all. */
    public static CommandLine commandLine(String... arguments) {
        String first =
                arguments.length == 0 || List.of("help", "completion").contains(arguments[0]) ? "" : arguments[0];
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> type.getAnnotation(Command.class).name().equals(first))
                .toList();
        CommandLine commandLine = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(commandLine::addSubcommand);
        return commandLine;
    }
}
