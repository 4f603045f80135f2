package io.duckula.ops.console.auth;

import io.duckula.common.JobCodes;
import io.duckula.common.text.Sha256;
import io.duckula.common.text.UserInput;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.console.auth.Accounts.StoredToken;
import io.duckula.ops.console.auth.Accounts.StoredUser;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tokens that programs show instead of logging in. Each belongs to a user, and can do no more than that user. */
public record ApiTokens(ZooKeeperSession session) {
    /** Lets scanners for leaked secrets recognise a token. */
    private static final String PREFIX = "duckula_";

    private static final int SECRET_LENGTH = 44;

    /** A token without its secret; {@code expires} is null if it never does. */
    public record Token(
            String name,
            String owner,
            Role role,
            Instant created,
            @Nullable Instant expires) {}

    /** A new token with its secret, which is not stored and so cannot be shown again. */
    public record Issued(Token token, String secret) {
        @Override
        public String toString() {
            return token.toString();
        }
    }

    /** All tokens, sorted by name. */
    public List<Token> list() {
        return Accounts.read(session).tokens().entrySet().stream()
                .map(each -> token(each.getKey(), each.getValue()))
                .toList();
    }

    /**
     * Makes a token.
     *
     * @param lifetime null for a token that lasts until it is revoked
     * @throws InvalidInputException if the name is taken or not allowed, or there is no such user
     */
    public Issued create(String name, String owner, Role role, @Nullable Duration lifetime) {
        String key = Accounts.newName(name);
        String secret = PREFIX + RandomTokens.random(SECRET_LENGTH);
        long now = System.currentTimeMillis();
        Long expires = lifetime == null ? null : now + lifetime.toMillis();
        StoredToken stored = new StoredToken(Accounts.fold(owner), role, Sha256.hex(secret), now, expires);
        Accounts.update(session, accounts -> {
            if (!accounts.user(stored.owner()).role().includes(role)) {
                throw new InvalidInputException(
                        "A token cannot do more than its owner, and '" + stored.owner() + "' is a viewer.",
                        "Give the token the role viewer.");
            }
            StoredToken earlier = accounts.tokens().putIfAbsent(key, stored);
            if (earlier != null && !earlier.equals(stored)) {
                throw new InvalidInputException(
                        JobCodes.EXISTS, "The token '" + key + "' exists.", "Choose another name, or revoke it.");
            }
        });
        return new Issued(token(key, stored), secret);
    }

    /**
     * Ends a token at once.
     *
     * @throws InvalidInputException if there is none of this name
     */
    public void revoke(String name) {
        Accounts.update(session, accounts -> {
            if (accounts.tokens().remove(Accounts.fold(name)) == null) {
                throw new InvalidInputException(
                        "There is no token " + UserInput.quote(name) + ".", "Check the name in the list of tokens.");
            }
        });
    }

    /** Whom the secret stands for, or null if it is unknown, revoked or expired. */
    public @Nullable Caller authenticate(String secret) {
        String digest = Sha256.hex(secret);
        Accounts accounts = Accounts.read(session);
        for (Map.Entry<String, StoredToken> each : accounts.tokens().entrySet()) {
            StoredToken token = each.getValue();
            StoredUser owner = accounts.users().get(token.owner());
            if (owner != null && RandomTokens.same(token.digest(), digest) && !hasExpired(token)) {
                Role role = owner.role().includes(token.role()) ? token.role() : owner.role();
                return new Caller(token.owner(), role, "", each.getKey());
            }
        }
        return null;
    }

    private static boolean hasExpired(StoredToken token) {
        Long expires = token.expiresMillis();
        return expires != null && expires <= System.currentTimeMillis();
    }

    private static Token token(String name, StoredToken stored) {
        Long expires = stored.expiresMillis();
        return new Token(
                name,
                stored.owner(),
                stored.role(),
                Instant.ofEpochMilli(stored.createdMillis()),
                expires == null ? null : Instant.ofEpochMilli(expires));
    }
}
