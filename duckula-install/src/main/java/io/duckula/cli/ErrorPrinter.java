package io.duckula.cli;

import io.duckula.common.JobCodes;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import java.io.PrintWriter;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Tells the user why a command failed, in plain lines. Each method returns the exit code. */
final class ErrorPrinter {
    private ErrorPrinter() {}

    static int reportUsage(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        PrintWriter err = command.getErr();
        if (failure.getCause() instanceof DuckulaException cause) {
            return report(cause, err);
        }
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            err.println(describe(unmatched.getUnmatched().get(0)));
            unmatched.printSuggestions(err);
        } else {
            err.println(failure.getMessage());
            if (command.getParent() == null) {
                command.usage(err);
                return ExitCode.USAGE;
            }
        }
        err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    /** An option's value is left out, since it may be a password given as mysql takes it. */
    private static String describe(String argument) {
        if (!argument.startsWith("-")) {
            return "The argument " + UserInput.quote(argument) + " is not expected.";
        }
        String option = argument.startsWith("--")
                ? argument.split("=", 2)[0]
                : argument.substring(0, Math.min(2, argument.length()));
        return "The option " + UserInput.quote(option) + " is unknown.";
    }

    static int report(Throwable failure, PrintWriter err) {
        LoggerFactory.getLogger(ErrorPrinter.class).debug("The command failed.", failure);
        if (failure instanceof DuckulaException explained) {
            err.println(explained.code().label(explained.problem()));
            err.println(explained.cure());
        } else if (failure instanceof OutOfMemoryError) {
            err.println(JobCodes.OUT_OF_MEMORY.label("duckula ran out of memory: " + reason(failure)));
            err.println("Give it more, as in DUCKULA_JAVA_OPTS=-Xmx1g.");
        } else {
            err.println(JobCodes.UNEXPECTED.label("duckula failed unexpectedly: " + reason(failure)));
            err.println("Run it again with DUCKULA_LOG=debug to see the stack trace, and report that.");
        }
        err.flush();
        return failure instanceof InvalidInputException ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    /** One line, since a library's message may go on to quote what it read. */
    private static String reason(Throwable failure) {
        String type = failure.getClass().getSimpleName();
        String message = failure.getMessage();
        return message == null || message.isBlank()
                ? type
                : message.strip().lines().findFirst().orElseThrow() + " (" + type + ")";
    }
}
