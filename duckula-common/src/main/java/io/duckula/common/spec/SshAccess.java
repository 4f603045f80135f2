package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a machine is reached over SSH, and where duckula lives on it.
 *
 * @param jump the host through which it is reached; null if it is reached directly
 * @param directory absolute, or relative to the user's home; null for the default
 * @param javaHome null for the Java that the user's shell finds, and on a Docker server
 * @param containers null unless it is a Docker server
 */
public record SshAccess(
        SshLogin login,
        @Nullable SshLogin jump,
        @Nullable String directory,
        @Nullable String javaHome,
        @Nullable Containers containers) {
    /** A colon would split a class path and a volume's definition. */
    private static final Pattern PATH = Pattern.compile("(?![~-])[^:\\\\\\p{Cntrl}]+");

    private static final Pattern NAME = Pattern.compile("\\w[\\w.:/@-]*");

    /**
     * How a Docker server runs jobs.
     *
     * @param engine {@code docker}, {@code podman}, or the path of a program that takes their arguments
     * @param runOptions further arguments of the engine's {@code run}
     */
    public record Containers(String image, String engine, String network, List<String> runOptions) {}

    static SshAccess read(FieldReader server) {
        boolean docker = "docker".equals(server.optional("type", UserInput::fold));
        return new SshAccess(
                SshLogin.read(server),
                server.has("jump") ? SshLogin.read(server.mapping("jump")) : null,
                server.optional("directory", SshAccess::path),
                docker ? null : server.optional("javaHome", SshAccess::path),
                docker ? containers(server) : null);
    }

    private static Containers containers(FieldReader server) {
        return new Containers(
                server.required("image", SshAccess::image, ""),
                server.optional("engine", SshAccess::path, "docker"),
                server.optional("network", text -> name(text, "network", "host or bridge"), "host"),
                server.list("runOptions", SshAccess::runOption));
    }

    private static String path(String text) {
        String path = text.replaceFirst("^~/+", "");
        if (!PATH.matcher(path).matches()) {
            throw new InvalidInputException(
                    "The path " + UserInput.quote(text) + " is not allowed.",
                    "Write an absolute path, or one relative to the user's home, without ':' or '\\'.");
        }
        return path;
    }

    static String image(String text) {
        return name(text, "image", "duckula:4.1.0");
    }

    private static String name(String text, String what, String example) {
        if (!NAME.matcher(text).matches()) {
            throw new InvalidInputException(
                    "The " + what + " " + UserInput.quote(text) + " is malformed.",
                    "Write a name such as " + example + ".");
        }
        return text;
    }

    private static String runOption(String text) {
        if (!text.matches("--[a-z][a-z-]*(=\\P{Cntrl}*)?")) {
            throw new InvalidInputException(
                    "The run option " + UserInput.quote(text) + " is malformed.",
                    "Write each as --NAME or --NAME=VALUE, such as --volume=/etc/certs:/etc/certs:ro.");
        }
        return text;
    }
}
