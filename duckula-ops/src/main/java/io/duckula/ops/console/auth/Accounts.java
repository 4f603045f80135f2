package io.duckula.ops.console.auth;

import io.duckula.common.text.UserInput;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.InvalidInputException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The users and the API tokens as they are stored. They share one node, so that rules that span them, such as "there
 * is always an operator", hold whatever is changed at the same time.
 */
record Accounts(Map<String, StoredUser> users, Map<String, StoredToken> tokens) {
    private static final StoredJson<Accounts> FORM = new StoredJson<>(Accounts.class, 1);
    private static final Pattern NAME = Pattern.compile("(?![.-])[\\p{L}\\p{Nd}_.@-]{1,64}");

    /** Of users and of tokens; it keeps the node under ZooKeeper's megabyte. */
    private static final int MOST = 1000;

    /** @param stamp changes with the password and the role, which ends the user's logins */
    record StoredUser(Role role, PasswordHash password, String stamp, long createdMillis) {}

    record StoredToken(
            String owner,
            Role role,
            String digest,
            long createdMillis,
            @Nullable Long expiresMillis) {}

    Accounts {
        users = new TreeMap<>(users);
        tokens = new TreeMap<>(tokens);
    }

    static Accounts read(ZooKeeperSession session) {
        return decode(session.read(session.layout().accounts()));
    }

    /** Stores what the change makes of the accounts. It is run again if someone else's change came first. */
    static void update(ZooKeeperSession session, Consumer<Accounts> change) {
        String path = session.layout().accounts();
        session.ensure(path);
        session.update("store the users", path, stored -> {
            Accounts accounts = decode(stored);
            change.accept(accounts);
            accounts.check();
            return FORM.write(accounts);
        });
    }

    /** The name under which a typed one is looked up. */
    static String fold(String name) {
        return Normalizer.normalize(UserInput.trim(name), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    }

    /** As {@link #fold}, for a name that is about to be stored. */
    static String newName(String name) {
        String folded = fold(name);
        if (!NAME.matcher(folded).matches()) {
            throw new InvalidInputException(
                    "The name" + UserInput.quoteIfPlain(name) + " is not allowed.",
                    "Use 1 to 64 letters, digits, '_', '-', '.' and '@', with no '-' or '.' first.");
        }
        return folded;
    }

    StoredUser user(String name) {
        StoredUser user = users.get(name);
        if (user == null) {
            throw new InvalidInputException(
                    "There is no user " + UserInput.quote(name) + ".",
                    users.isEmpty() ? "Add one first." : UserInput.suggest(name, users.keySet()));
        }
        return user;
    }

    void revokeTokensOf(String user) {
        tokens.values().removeIf(token -> token.owner().equals(user));
    }

    private static Accounts decode(byte @Nullable [] bytes) {
        return bytes == null || bytes.length == 0
                ? new Accounts(Map.of(), Map.of())
                : FORM.read(bytes, "the console's users");
    }

    private void check() {
        if (users.values().stream().noneMatch(user -> user.role() == Role.OPERATOR)) {
            throw new InvalidInputException(
                    "This would leave the console without an operator.", "Make another user an operator first.");
        }
        if (users.size() > MOST || tokens.size() > MOST) {
            throw new InvalidInputException(
                    "The console keeps up to " + MOST + " users and as many tokens.", "Delete some first.");
        }
    }
}
