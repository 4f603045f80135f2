package io.duckula.ops.api;

import io.duckula.common.text.UserInput;
import io.duckula.ops.api.RouteBuilder.Group;
import io.duckula.ops.console.auth.ApiTokens;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.console.auth.Role;
import io.duckula.ops.console.auth.User;
import io.duckula.ops.console.guard.Refusal;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Users, API tokens and the audit log. */
final class AccountRoutes {
    private static final int DEFAULT_ENTRIES = 100;
    private static final int MOST_ENTRIES = 1000;
    private static final int MOST_DAYS = 3650;

    private AccountRoutes() {}

    /** {@code csrfToken} is null for a caller with an API token, and {@code token} for one with a login. */
    record Me(
            String name,
            Role role,
            @Nullable String token,
            @Nullable String csrfToken) {}

    record Account(String name, Role role, Instant created) {
        static Account of(User user) {
            return new Account(user.name(), user.role(), user.created());
        }
    }

    record NewAccount(String name, String role, String password) {}

    /** What is left out stays as it is. */
    record AccountChange(@Nullable String role, @Nullable String password) {}

    /** By default it is the caller's, is a viewer's, and does not expire. */
    record NewToken(
            String name,
            @Nullable String role,
            @Nullable String owner,
            @Nullable Integer days) {}

    record AuditEntry(Instant time, String user, String address, String action, String detail, int status) {}

    /** {@code older} is the {@code before} of the next page; null on the last. */
    record AuditPage(List<AuditEntry> entries, @Nullable String older) {}

    static void declare(Group api) {
        api.get("/me", "Tells who is calling.").gives(Me.class).by(call -> {
            Caller caller = call.caller();
            return new Me(
                    caller.name(), caller.role(), caller.token(), caller.token() == null ? caller.csrfToken() : null);
        });
        declareUsers(api.under("/users"));
        declareTokens(api.under("/tokens"));
        api.get("/audit", "Lists the changes, newest first.")
                .parameter("limit", "How many; by default " + DEFAULT_ENTRIES + ".")
                .parameter("before", "The field older of the previous answer.")
                .gives(AuditPage.class)
                .by(AccountRoutes::audit);
    }

    private static void declareUsers(Group users) {
        users.get("", "Lists the users.")
                .givesList(Account.class)
                .by(call ->
                        call.services().users().list().stream().map(Account::of).toList());
        users.post("", "Adds a user.")
                .takes(NewAccount.class)
                .status(201)
                .gives(Account.class)
                .by(call -> {
                    NewAccount wanted = call.json(NewAccount.class);
                    User user =
                            call.services().users().create(wanted.name(), Role.parse(wanted.role()), wanted.password());
                    call.audit("added the " + user.role().label() + " " + user.name());
                    return Account.of(user);
                });
        users.get("/{name}", "Gives one user.").gives(Account.class).by(call -> Account.of(user(call)));
        users.put(
                        "/{name}",
                        "Sets a user's role, password or both, which ends their logins. A password also revokes their API tokens.")
                .takes(AccountChange.class)
                .gives(Account.class)
                .by(AccountRoutes::changeUser);
        users.delete("/{name}", "Deletes a user and their tokens.")
                .does(call -> call.services().users().delete(user(call).name()));
    }

    private static void declareTokens(Group tokens) {
        tokens.get("", "Lists the API tokens, without their secrets.")
                .givesList(ApiTokens.Token.class)
                .by(call -> call.services().tokens().list());
        tokens.post("", "Makes an API token. Its secret is in this answer only.")
                .takes(NewToken.class)
                .status(201)
                .gives(ApiTokens.Issued.class)
                .by(AccountRoutes::issue);
        tokens.delete("/{name}", "Revokes an API token.").does(call -> {
            try {
                call.services().tokens().revoke(call.part("name"));
            } catch (InvalidInputException missing) {
                throw new Refusal(404, missing.problem(), missing.cure());
            }
        });
    }

    private static Account changeUser(Call call) throws IOException {
        String name = user(call).name();
        AccountChange change = call.json(AccountChange.class);
        Role role = change.role() == null ? null : Role.parse(change.role());
        call.services().users().change(name, role, change.password());
        call.audit((role == null ? "same role" : "role " + role.label())
                + (change.password() == null ? "" : ", new password"));
        return Account.of(user(call));
    }

    private static ApiTokens.Issued issue(Call call) throws IOException {
        NewToken wanted = call.json(NewToken.class);
        Integer days = wanted.days();
        if (days != null && (days < 1 || days > MOST_DAYS)) {
            throw new InvalidInputException(
                    "A token cannot last " + days + " days.", "Write 1 to " + MOST_DAYS + ", or leave it out.");
        }
        String owner = Objects.requireNonNullElse(wanted.owner(), call.caller().name());
        Role role = wanted.role() == null ? Role.VIEWER : Role.parse(wanted.role());
        Duration lifetime = days == null ? null : Duration.ofDays(days);
        ApiTokens.Issued issued = call.services().tokens().create(wanted.name(), owner, role, lifetime);
        ApiTokens.Token token = issued.token();
        call.audit("made the " + token.role().label() + " token " + token.name() + " for " + token.owner());
        return issued;
    }

    private static AuditPage audit(Call call) {
        AuditLog.Page page = call.services()
                .audit()
                .read(call.parameter("before"), call.number("limit", DEFAULT_ENTRIES, MOST_ENTRIES));
        return new AuditPage(
                page.entries().stream()
                        .map(each -> new AuditEntry(
                                each.time(), each.user(), each.address(), each.action(), each.detail(), each.status()))
                        .toList(),
                page.older());
    }

    private static User user(Call call) {
        User user = call.services().users().find(call.part("name"));
        if (user == null) {
            throw new Refusal(
                    404,
                    "There is no user " + UserInput.quote(call.part("name")) + ".",
                    "Check the name in the list of users.");
        }
        return user;
    }
}
