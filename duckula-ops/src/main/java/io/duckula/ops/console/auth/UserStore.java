package io.duckula.ops.console.auth;

import io.duckula.common.JobCodes;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.console.auth.Accounts.StoredUser;
import io.duckula.plugin.InvalidInputException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The console's users. Names ignore letter case. A change that would leave no operator is refused. */
public record UserStore(ZooKeeperSession session) {
    private static final int STAMP_LENGTH = 16;
    private static final int PASSWORD_LENGTH = 20;

    /** A password that cannot be guessed, and can be typed. */
    public static String generatePassword() {
        return RandomTokens.random(PASSWORD_LENGTH);
    }

    /** All users, sorted by name. */
    public List<User> list() {
        return Accounts.read(session).users().entrySet().stream()
                .map(each -> user(each.getKey(), each.getValue()))
                .toList();
    }

    /** One user, or null if there is none of this name. */
    public @Nullable User find(String name) {
        StoredUser stored = stored(name);
        return stored == null ? null : user(Accounts.fold(name), stored);
    }

    /** The user, or null if the name or the password is wrong. It is slow on purpose, and not throttled. */
    public @Nullable User authenticate(String name, String password) {
        StoredUser stored = stored(name);
        boolean matches = (stored == null ? PasswordHash.NONE : stored.password()).matches(password);
        return stored != null && matches ? user(Accounts.fold(name), stored) : null;
    }

    /**
     * Adds a user.
     *
     * @throws InvalidInputException if the name is taken or not allowed, or the password too short
     */
    public User create(String name, Role role, String password) {
        String key = Accounts.newName(name);
        StoredUser stored = new StoredUser(role, PasswordHash.of(password), stamp(), System.currentTimeMillis());
        Accounts.update(session, accounts -> {
            StoredUser earlier = accounts.users().putIfAbsent(key, stored);
            // A write that is repeated after a lost connection finds itself.
            if (earlier != null && !earlier.equals(stored)) {
                throw new InvalidInputException(
                        JobCodes.EXISTS, "The user '" + key + "' exists.", "Choose another name.");
            }
        });
        return user(key, stored);
    }

    /** Resets a user's password, which ends their logins and revokes their API tokens. */
    public void setPassword(String name, String password) {
        change(name, null, password);
    }

    /** Sets the password of a user who has shown the current one. It ends their logins, and keeps their API tokens. */
    public void changeOwnPassword(String name, String password) {
        change(name, null, password, false);
    }

    /** Sets a user's role. A new one ends their logins, and limits their API tokens. */
    public void setRole(String name, Role role) {
        change(name, role, null);
    }

    /** Sets the role and resets the password, both or neither. Null leaves either as it is. */
    public void change(String name, @Nullable Role role, @Nullable String password) {
        change(name, role, password, password != null);
    }

    private void change(String name, @Nullable Role role, @Nullable String password, boolean revokeTokens) {
        String key = Accounts.fold(name);
        PasswordHash hash = password == null ? null : PasswordHash.of(password);
        Accounts.update(session, accounts -> {
            StoredUser old = accounts.user(key);
            if (revokeTokens) {
                accounts.revokeTokensOf(key);
            }
            Role newRole = role == null ? old.role() : role;
            if (hash != null || newRole != old.role()) {
                PasswordHash newHash = hash == null ? old.password() : hash;
                accounts.users().put(key, new StoredUser(newRole, newHash, stamp(), old.createdMillis()));
            }
        });
    }

    /** Deletes a user together with their API tokens, and ends their logins. */
    public void delete(String name) {
        String key = Accounts.fold(name);
        Accounts.update(session, accounts -> {
            accounts.users().remove(key, accounts.user(key));
            accounts.revokeTokensOf(key);
        });
    }

    private @Nullable StoredUser stored(String name) {
        return Accounts.read(session).users().get(Accounts.fold(name));
    }

    private static String stamp() {
        return RandomTokens.random(STAMP_LENGTH);
    }

    private static User user(String name, StoredUser stored) {
        return new User(name, stored.role(), Instant.ofEpochMilli(stored.createdMillis()), stored.stamp());
    }
}
