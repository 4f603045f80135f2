package io.duckula.ops.web.pages;

import io.duckula.common.text.UserInput;
import io.duckula.ops.console.auth.ApiTokens;
import io.duckula.ops.console.auth.Role;
import io.duckula.ops.console.auth.User;
import io.duckula.ops.console.auth.UserStore;
import io.duckula.ops.web.base.Editing;
import io.duckula.plugin.DuckulaException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;

/** Users and API tokens. A password or a token is made here, and shown once in the answer to the request that made it. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class Users extends Editing {

    @Property
    User user;

    @Property
    ApiTokens.Token token;

    @Property(write = false)
    String secret;

    @Property(write = false)
    String secretTitle;

    @Property(write = false)
    String userFault;

    @Property(write = false)
    String tokenFault;

    void onActivate(EventContext context) {
        requireEmpty(context);
    }

    public List<User> getUsers() {
        return services().users().list();
    }

    public List<ApiTokens.Token> getTokens() {
        return services().tokens().list();
    }

    /** One's own login would end with any of these changes, before a new password could be read. */
    public boolean isSelf() {
        return user.name().equals(getCaller().name());
    }

    public String getOtherRole() {
        return (user.role() == Role.OPERATOR ? Role.VIEWER : Role.OPERATOR).label();
    }

    public String say(String key, String name) {
        return messages().format(key, name);
    }

    public String roleName(Role role) {
        return messages().get("role." + role.label());
    }

    public String getSwitchLabel() {
        return messages().get("make." + getOtherRole());
    }

    public String getExpiry() {
        Instant expires = token.expires();
        if (expires == null) {
            return messages().get("never");
        }
        return expires.isBefore(Instant.now())
                ? messages().get("expired")
                : getShow().instant(expires);
    }

    public String getRoleQuestion() {
        return "ask." + getOtherRole();
    }

    Object onAddUser() {
        try {
            String password = UserStore.generatePassword();
            User added =
                    services().users().create(UserInput.trim(input("newUser")), Role.parse(input("role")), password);
            audit("added the " + added.role().label() + " " + added.name());
            return reveal(say("password-of", added.name()), password);
        } catch (DuckulaException e) {
            audit(e.problem());
            userFault = e.problem() + " " + e.cure();
            return refused();
        }
    }

    Object onResetPassword() {
        try {
            String password = UserStore.generatePassword();
            services().users().setPassword(input("user"), password);
            audit("reset the password of " + input("user"));
            return reveal(say("password-of", input("user")), password);
        } catch (DuckulaException e) {
            return refused(e);
        }
    }

    Object onSetRole() {
        return change(
                () -> services().users().setRole(input("user"), Role.parse(input("role"))),
                "gave " + input("user") + " the role " + input("role"),
                say("role-set", input("user")));
    }

    Object onDeleteUser() {
        return change(
                () -> services().users().delete(input("user")),
                "deleted the user " + input("user"),
                say("user-deleted", input("user")));
    }

    Object onAddToken() {
        try {
            Duration lifetime =
                    input("days").matches("[1-9]\\d{0,3}") ? Duration.ofDays(Integer.parseInt(input("days"))) : null;
            ApiTokens.Issued issued = services()
                    .tokens()
                    .create(UserInput.trim(input("newToken")), getCaller().name(), Role.parse(input("role")), lifetime);
            audit("issued the token " + issued.token().name());
            return reveal(say("token-named", issued.token().name()), issued.secret());
        } catch (DuckulaException e) {
            audit(e.problem());
            tokenFault = e.problem() + " " + e.cure();
            return refused();
        }
    }

    Object onRevoke() {
        return change(
                () -> services().tokens().revoke(input("token")),
                "revoked the token " + input("token"),
                say("revoked", input("token")));
    }

    private Object reveal(String title, String text) {
        secretTitle = title;
        secret = text;
        return again();
    }
}
