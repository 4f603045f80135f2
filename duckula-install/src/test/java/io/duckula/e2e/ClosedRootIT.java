package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.duckula.common.secret.Secrets;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who can reach what a running task keeps in ZooKeeper. */
class ClosedRootIT {
    private static final String SPECS = """
            {kind: instance, id: db, host: '%1$s', user: root}
            ---
            {kind: middleware, id: copy, type: jdbc, url: 'jdbc:mysql://%1$s', user: root}
            ---
            {kind: task, id: t, instance: db, middleware: copy, rules: "%2$s`t`{'dbtb':'%2$s_copy.t'}"}
            """;

    private final String name = SharedServers.uniqueName("closed");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "duckula:chosen"})
    void noNodeIsOpenToAStranger(String auth) throws Exception {
        MysqlServer mysql = SharedServers.mysql();
        for (String database : List.of(name, name + "_copy")) {
            mysql.execute("CREATE DATABASE " + database, "CREATE TABLE " + database + ".t (id INT PRIMARY KEY)");
        }
        String address = SharedServers.zookeeper().address();
        try (Duckula duckula =
                new Duckula(folder).env("zk", address).env("rootpath", name).env("DUCKULA_ZK_AUTH", auth)) {
            Path specs = Files.writeString(folder.resolve("specs.yaml"), SPECS.formatted(mysql.address(), name));
            duckula.run("apply", "-f", specs.toString()).assertSuccess();
            duckula.start("run", "task", "t");

            String login = auth.isEmpty()
                    ? ZooKeeperSettings.of(address, name)
                            .withKey(withKey(duckula))
                            .login()
                    : auth;
            try (ZooKeeperSession owner = ZooKeeperSession.open(ZooKeeperSettings.of(address, name));
                    ZooKeeperSession stranger = ZooKeeperSession.open(ZooKeeperSettings.of(address, name))) {
                owner.client().getZookeeperClient().getZooKeeper().addAuthInfo("digest", login.getBytes(UTF_8));
                String job = owner.layout().job("task", "t");
                await().atMost(TaskRig.PATIENCE)
                        .until(() ->
                                nodes(owner, job).containsAll(List.of(job + "/status", job + "/state/checkpoint")));

                assertThat(nodes(owner, "/" + name))
                        .filteredOn(node -> canRead(stranger, node))
                        .isEmpty();
            }
            assertThat(duckula.run("zookeeper", "login").assertSuccess().lines())
                    .containsExactly(login);
            Path elsewhere = folder.resolve("elsewhere");
            duckula.defaultLogin()
                    .env("DUCKULA_DATA", elsewhere.toString())
                    .run("status")
                    .assertFailure(
                            1, "no secret key", elsewhere.resolve("secret.key").toString());
        }
    }

    private static Secrets withKey(Duckula duckula) {
        Secrets secrets = new Secrets(Map.of(), duckula.data());
        secrets.createKey();
        return secrets;
    }

    private static List<String> nodes(ZooKeeperSession session, String path) {
        List<String> all = new ArrayList<>(List.of(path));
        session.children(path).forEach(child -> all.addAll(nodes(session, path + "/" + child)));
        return all;
    }

    private static boolean canRead(ZooKeeperSession session, String path) {
        return session.call("read " + path, () -> {
            try {
                session.client().getData().forPath(path);
                return true;
            } catch (KeeperException.NoAuthException refused) {
                return false;
            }
        });
    }
}
