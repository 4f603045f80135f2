package io.duckula.scheduler.launch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** Text for a POSIX shell's standard input: our functions, and calls of them in which every argument is quoted. */
final class ShellScript {
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private final StringBuilder text;

    ShellScript(String functions) {
        text = new StringBuilder(functions).append('\n');
    }

    /** The text of a file of functions that lies beside this class. */
    static String functions(String name) {
        URL file = requireNonNull(ShellScript.class.getResource(name));
        return Uncheck.get(() -> IOUtils.toString(file, UTF_8)).replace("\r\n", "\n");
    }

    ShellScript call(String function, String... arguments) {
        return call(function, List.of(arguments));
    }

    ShellScript call(String function, List<String> arguments) {
        text.append(function);
        arguments.forEach(argument -> text.append(' ').append(quote(argument)));
        text.append('\n');
        return this;
    }

    /** Defines {@code export_variables}. The shell exports by itself, so no value becomes a program's argument. */
    ShellScript variables(Map<String, String> variables) {
        text.append("export_variables() {\n:\n");
        variables.forEach((name, value) -> {
            if (!VARIABLE.matcher(name).matches()) {
                throw new FatalException(
                        LaunchCodes.SETUP,
                        "A shell cannot pass on the variable " + UserInput.quote(name) + ".",
                        "Use only letters, digits and '_' in its name.");
            }
            call("export", name + "=" + value);
        });
        text.append("}\n");
        return this;
    }

    /**
     * The shell reads a group to its end before it runs any of it. So a script that a lost connection has cut short does
     * nothing, and no program can swallow the rest as its own input.
     */
    byte[] bytes() {
        return ("{\n" + text + "} </dev/null\n").getBytes(UTF_8);
    }

    private static String quote(String word) {
        if (word.indexOf('\0') >= 0) {
            throw new FatalException(
                    LaunchCodes.SETUP, "A value for the server contains the character NUL.", "Remove it.");
        }
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
