package io.duckula.ops.console.auth;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.Installation;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountsIT {
    private final ZooKeeperSession session = ZooKeeperSession.open(
            ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("accounts")));

    @AfterEach
    void close() {
        session.close();
    }

    @Test
    void ofTwoConsolesThatStartTogetherOneWritesThePassword(@TempDir Path folder) throws IOException {
        UserStore users = new UserStore(session);
        List<Installation> both = Stream.of("a", "b")
                .map(name -> new Installation(folder, folder.resolve(name)))
                .toList();

        both.stream()
                .map(each -> CompletableFuture.runAsync(() -> FirstUser.ensure(users, each, null)))
                .toList()
                .forEach(CompletableFuture::join);

        List<Path> files =
                both.stream().map(FirstUser::passwordFile).filter(Files::exists).toList();
        assertThat(files).hasSize(1);
        assertThat(users.authenticate(
                        FirstUser.NAME, Files.readString(files.get(0)).strip()))
                .isNotNull();
    }

    @Test
    void aTokenEndsWhenItExpiresOrIsRevoked() {
        new UserStore(session).create("ann", Role.OPERATOR, "long enough");
        ApiTokens tokens = new ApiTokens(session);
        String expired = tokens.create("old", "Ann", Role.VIEWER, Duration.ZERO).secret();
        String valid =
                tokens.create("new", "ann", Role.VIEWER, Duration.ofDays(1)).secret();

        assertThat(tokens.authenticate(expired)).isNull();
        assertThat(tokens.authenticate(valid)).isEqualTo(new Caller("ann", Role.VIEWER, "", "new"));
        tokens.revoke("new");
        assertThat(tokens.authenticate(valid)).isNull();
    }

    @Test
    void aResetOrADeletionRevokesTheTokensOfThatUserOnly() {
        UserStore users = new UserStore(session);
        ApiTokens tokens = new ApiTokens(session);
        List<String> secrets = Stream.of("ann", "bob", "eve")
                .map(name -> users.create(name, Role.OPERATOR, "long enough").name())
                .map(name -> tokens.create(name, name, Role.VIEWER, null).secret())
                .toList();
        String login = users.find("bob").stamp();

        users.changeOwnPassword("ann", "another one");
        users.setPassword("BOB", "another one");
        users.delete("eve");
        users.create("eve", Role.OPERATOR, "long enough");

        assertThat(secrets).map(secret -> tokens.authenticate(secret) != null).containsExactly(true, false, false);
        assertThat(users.find("bob").stamp()).isNotEqualTo(login);
    }

    @Test
    void theAuditLogKeepsItsLatestEntriesEachOnOneLine() {
        AuditLog audit = new AuditLog(session, 10);

        IntStream.rangeClosed(0, 100).forEach(each -> audit.record("ann", "here", "change\n" + each, "", 200));

        assertThat(audit.latest(1000))
                .extracting(AuditLog.Entry::action)
                .hasSize(10)
                .startsWith("change 100")
                .endsWith("change 91");
    }
}
