package io.duckula.common.zk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.secret.Secret;
import io.duckula.common.secret.Secrets;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeAccessIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final String OLD_JOB = "{\"format\":1,\"host\":\"db1\",\"pid\":71,\"command\":\"run\"}";
    private static final String NEW_JOB = OLD_JOB.replace("}", ",\"protocol\":2}");

    private final String parent = SharedServers.uniqueName("/shared");
    private final String root = parent + "/duckula";
    private final List<ZooKeeperSession> sessions = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void closeSessions() {
        sessions.forEach(ZooKeeperSession::close);
    }

    @Test
    void aNewRootIsRestrictedToTheKeyOfWhoeverWritesFirst() {
        assertThat(open("reader", "").children(root)).isEmpty();
        assertThat(keyFile("reader")).doesNotExist();

        try (ZooKeeperSession owner = open("owner", "")) {
            owner.ensure(root + "/specs/task");
            assertThat(openNodes(owner, root)).isEmpty();
        }

        assertThat(open("owner", "").children(root + "/specs")).containsExactly("task");
        assertThat(open("stranger", "none").children(parent)).containsExactly("duckula");
        assertThatThrownBy(() -> open("stranger", "none").ensure(root + "/more"))
                .hasMessageContainingAll("without a login", "DUCKULA_ZK_AUTH");
        assertThatThrownBy(() -> open("reader", ""))
                .isInstanceOfSatisfying(
                        FatalException.class, e -> assertThat(e.code()).isEqualTo(ZooKeeperCodes.LOGIN))
                .hasMessageContainingAll(
                        "no secret key", "secret.key", keyFile("reader").toString());
        assertThat(keyFile("reader")).doesNotExist();
        assertThatThrownBy(() -> open(withKey("other"), ""))
                .hasMessageContaining(secrets("other").keyId());
    }

    @Test
    void aLoginOfOnesOwnRestrictsWhatWasStoredBefore() {
        ZooKeeperSession stranger = open("stranger", "none");
        stranger.ensure(root + "/specs/task");

        ZooKeeperSession owner = open("owner", "duckula:right");

        assertThat(openNodes(owner, root)).isEmpty();
        assertThat(owner.settings().toString()).doesNotContain("right");
        assertThatThrownBy(() -> stranger.read(root + "/specs/task")).hasMessageContaining("ACLs");
        assertThatThrownBy(() -> open("owner", "duckula:wrong"))
                .hasMessageContaining("this login")
                .hasMessageNotContaining("wrong");
    }

    @Test
    void anOpenRootIsRestrictedOnceTheLastProcessOf400HasEnded() throws Exception {
        ZooKeeperSession job = open("old", "none");
        ZooKeeperSession console = open("old", "none");
        hold(job, "/jobs/task/users/lock/lock-", OLD_JOB);
        hold(console, "/fleet/leader/latch-", "ops1:5");

        ZooKeeperSession owner = open(withKey("owner"), "");
        hold(owner, "/jobs/task/users/lock/lock-", NEW_JOB);
        owner.ensure(root + "/jobs/task/users/stop");

        assertThat(LockHolders.all(owner))
                .filteredOn(LockHolders.Holder::isRelease400)
                .extracting(LockHolders.Holder::description)
                .containsExactly("a console (process 5 on ops1)", "task/users (process 71 on db1)");
        assertThat(job.read(root + "/jobs/task/users/stop")).isEmpty();
        console.close();
        await().atMost(PATIENCE)
                .until(() -> owner.whyOpen().orElseThrow().message().contains("task/users"));
        assertThat(job.children(root)).contains("jobs");
        job.close();
        await().atMost(PATIENCE)
                .until(() -> openNodes(owner, root).isEmpty() && owner.whyOpen().isEmpty());
    }

    @Test
    void onlyTheKeyOfTheStoredSecretsRestrictsARoot() throws Exception {
        ZooKeeperSession stranger = open("stranger", "none");
        String sealed = new Secret("password", "hunter2", "instance/a", secrets("owner")).sealed();
        stranger.client()
                .create()
                .creatingParentsIfNeeded()
                .forPath(root + "/specs/instance/a", sealed.getBytes(UTF_8));

        for (String machine : List.of("keyless", withKey("other"))) {
            try (ZooKeeperSession session = open(machine, "")) {
                session.ensure(root + "/jobs/" + machine);
                assertThat(session.whyOpen().orElseThrow().toString())
                        .contains(secrets("owner").keyId(), keyFile(machine).toString());
            }
            assertThat(stranger.read(root + "/jobs/" + machine)).isEmpty();
        }
        assertThat(keyFile("keyless")).doesNotExist();

        assertThat(openNodes(open("owner", ""), root)).isEmpty();
    }

    @Test
    void aRunningProcessWithoutTheKeyIsNotLockedOut() throws Exception {
        open("stranger", "none").ensure(root + "/specs");
        ZooKeeperSession job = open("keyless", "");
        hold(job, "/jobs/task/users/lock/lock-", NEW_JOB);

        ZooKeeperSession owner = open(withKey("owner"), "");
        assertThat(owner.whyOpen().orElseThrow().message()).contains("task/users", "without this machine's login");

        Files.createDirectories(keyFile("keyless").getParent());
        Files.createLink(keyFile("keyless"), keyFile("owner"));
        await().atMost(PATIENCE).until(() -> openNodes(owner, root).isEmpty());
        assertThat(job.children(root)).contains("jobs");
    }

    @Test
    void whatWasLeftOpenUnderARestrictedRootIsRestrictedToo() throws Exception {
        ZooKeeperSession old = open("old", "none");
        old.ensure(root + "/jobs/task/users/state/checkpoint");
        old.client().getZookeeperClient().getZooKeeper().addAuthInfo("digest", "duckula:right".getBytes(UTF_8));
        old.client().setACL().withACL(ZooDefs.Ids.CREATOR_ALL_ACL).forPath(root);
        hold(old, "/jobs/task/users/lock/lock-", OLD_JOB);

        try (ZooKeeperSession command = open("owner", "duckula:right")) {
            assertThat(openNodes(command, root)).isEmpty();
        }
        old.ensure(root + "/jobs/task/users/status");
        old.close();

        assertThat(openNodes(open("owner", "duckula:right"), root)).isEmpty();
    }

    @Test
    void workThatACrashCutShortIsFinished() throws Exception {
        ZooKeeperSession crashed = open("old", "none");
        crashed.ensure(root + "/specs/task");
        String login = settings(withKey("owner"), "").login();
        crashed.client().getZookeeperClient().getZooKeeper().addAuthInfo("digest", login.getBytes(UTF_8));
        crashed.client().create().withACL(ZooDefs.Ids.CREATOR_ALL_ACL).forPath(root + "/access");

        assertThatThrownBy(() -> open(withKey("other"), "")).hasMessageContaining("ACLs");
        assertThat(openNodes(open("owner", ""), root)).isEmpty();
    }

    @Test
    void aRootThatWasOpenedByHandGoesToANewKey() throws Exception {
        open("lost", "").ensure(root + "/specs/task");
        ZooKeeperSession operator = open("lost", "");
        sessions.get(0).close();
        for (String path : List.of("", "/access", "/specs", "/specs/task")) {
            operator.client().setACL().withACL(ZooDefs.Ids.OPEN_ACL_UNSAFE).forPath(root + path);
        }

        assertThat(openNodes(open(withKey("new"), ""), root)).isEmpty();
        assertThatThrownBy(() -> open("lost", "")).hasMessageContaining("ACLs");
    }

    @Test
    void otherInstallationsUnderTheRootStayAsTheyAre() {
        ZooKeeperSession others = open("others", "none");
        others.ensure(root + "/tasks/original");
        others.ensure(root + "/test/specs");
        open(withKey("owner"), "").close();
        assertThat(others.children(root)).containsExactly("tasks", "test");

        others.ensure(root + "/specs/task");

        assertThat(openNodes(open("owner", ""), root))
                .containsExactly(root, root + "/tasks", root + "/tasks/original", root + "/test", root + "/test/specs");
    }

    @Test
    void refusesALoginWithoutAUser() {
        assertThatThrownBy(() -> open("owner", "only-a-password"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageNotContaining("only-a");
    }

    private void hold(ZooKeeperSession session, String lock, String content) throws Exception {
        session.client()
                .create()
                .creatingParentsIfNeeded()
                .withMode(CreateMode.EPHEMERAL_SEQUENTIAL)
                .forPath(root + lock, content.getBytes(UTF_8));
    }

    private static List<String> openNodes(ZooKeeperSession session, String path) {
        List<String> open = new ArrayList<>();
        BulkRead.acls(session, List.of(path)).forEach((node, answer) -> {
            if (answer.getACLList().stream()
                    .anyMatch(acl -> acl.getId().getScheme().equals("world"))) {
                open.add(node);
            }
        });
        session.children(path).forEach(child -> open.addAll(openNodes(session, path + "/" + child)));
        return open;
    }

    private Path keyFile(String machine) {
        return folder.resolve(machine).resolve("secret.key");
    }

    private Secrets secrets(String machine) {
        return new Secrets(Map.of(), folder.resolve(machine));
    }

    private String withKey(String machine) {
        secrets(machine).createKey();
        return machine;
    }

    private ZooKeeperSettings settings(String machine, String auth) {
        return ZooKeeperSettings.resolve(
                SharedServers.zookeeper().address(),
                Map.of(
                        "rootpath",
                        root,
                        "DUCKULA_ZK_AUTH",
                        auth,
                        "DUCKULA_DATA",
                        folder.resolve(machine).toString()),
                folder);
    }

    private ZooKeeperSession open(String machine, String auth) {
        ZooKeeperSession session = ZooKeeperSession.open(settings(machine, auth));
        sessions.add(session);
        return session;
    }
}
