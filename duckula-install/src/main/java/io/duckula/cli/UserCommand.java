package io.duckula.cli;

import io.duckula.common.text.TextFiles;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.console.auth.ApiTokens;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Role;
import io.duckula.ops.console.auth.UserStore;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "user", description = "Lists the console's users, adds one, resets a password or makes an API token.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class UserCommand implements Runnable {
    private static final String NAME = "The user's name.";
    private static final String STDIN =
            "Read the password from standard input, instead of generating and printing one.";

    @Spec
    private CommandSpec command;

    @Mixin
    private ZooKeeperOption zooKeeper;

    @Override
    public void run() {
        try (ZooKeeperSession session = zooKeeper.connect()) {
            new UserStore(session)
                    .list()
                    .forEach(user -> print("%-8s  %s".formatted(user.role().label(), user.name())));
        }
    }

    @Command(name = "add", description = "Adds a user.")
    void add(
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Option(names = "--role", required = true, paramLabel = "ROLE", description = "viewer or operator.")
                    String role,
            @Option(names = "--password-stdin", description = STDIN) boolean fromStdin) {
        Role parsed = Role.parse(role);
        withPassword(
                "add " + name + " --role " + parsed.label(),
                fromStdin,
                (users, password) -> users.create(name, parsed, password));
    }

    @Command(
            name = "reset-password",
            description = "Gives a user a new password, ends their logins and revokes their tokens.")
    void resetPassword(
            @Parameters(paramLabel = "NAME", description = NAME) String name,
            @Option(names = "--password-stdin", description = STDIN) boolean fromStdin) {
        withPassword("reset-password " + name, fromStdin, (users, password) -> users.setPassword(name, password));
    }

    @Command(name = "token", description = "Makes an API token for a user, and prints it.")
    void token(
            @Parameters(index = "0", paramLabel = "NAME", description = NAME) String name,
            @Parameters(
                            index = "1",
                            paramLabel = "TOKEN_NAME",
                            description = "What the token is listed and revoked as.")
                    String token,
            @Option(
                            names = "--role",
                            defaultValue = "viewer",
                            paramLabel = "ROLE",
                            description = "viewer, the default, or operator.")
                    String role) {
        Role parsed = Role.parse(role);
        try (ZooKeeperSession session = zooKeeper.connect()) {
            print(new ApiTokens(session).create(token, name, parsed, null).secret());
            audit(session, "token " + name + " " + token + " --role " + parsed.label());
        }
    }

    private void withPassword(String action, boolean fromStdin, BiConsumer<UserStore, String> change) {
        String password = fromStdin
                ? TextFiles.read(System.in, "stdin").lines().findFirst().orElse("")
                : UserStore.generatePassword();
        try (ZooKeeperSession session = zooKeeper.connect()) {
            change.accept(new UserStore(session), password);
            audit(session, action);
        }
        if (!fromStdin) {
            print(password);
        }
    }

    private static void audit(ZooKeeperSession session, String action) {
        new AuditLog(session)
                .record("(" + System.getProperty("user.name") + ")", "command line", "duckula user " + action, "", 200);
    }

    private void print(String line) {
        command.commandLine().getOut().println(line);
    }
}
