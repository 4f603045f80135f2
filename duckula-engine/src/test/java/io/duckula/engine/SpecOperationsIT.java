package io.duckula.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.Installation;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.StoredJob;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.SpecChange.Difference;
import io.duckula.engine.SpecChange.Effect;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecOperationsIT {
    private static final String SPECS = """
            kind: task
            id: 用户
            instance: shop
            middleware: bus
            rules: test`user_info`{'topic':'users'}
            ---
            kind: instance
            id: shop
            host: db
            user: me
            password: hunter2
            ---
            kind: middleware
            id: bus
            type: queue
            url: queue://me:hunter3@host
            """;
    private static final SpecKey TASK = new SpecKey(Kind.TASK, "用户");
    private static final SpecKey INSTANCE = new SpecKey(Kind.INSTANCE, "shop");

    @TempDir
    Path data;

    private ZooKeeperSession session;
    private SpecStore store;

    @BeforeEach
    void connect() {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("specs")));
        store = new SpecStore(session, new Secrets(Map.of(), data));
    }

    @AfterEach
    void close() {
        if (session != null) {
            session.close();
        }
    }

    @Test
    void storesSpecsWithTheirSecretsEncrypted() {
        Apply.Result result = apply(SPECS);

        assertThat(result.changes())
                .extracting(SpecChange::effect)
                .containsOnly(Effect.CREATED)
                .hasSize(3);
        assertThat(result.warnings()).isEmpty();
        assertThat(result.toString()).doesNotContain("hunter");
        assertThat(store.withReferences(TASK).keySet())
                .hasSize(3)
                .allSatisfy(key -> assertThat(new String(session.read(store.path(key)), UTF_8))
                        .startsWith("{\"format\":2,")
                        .doesNotContain("hunter"));
        assertThat(store.get(InstanceSpec.class, "shop").settings().password().get())
                .isEqualTo("hunter2");
        assertThat(store.get(MiddlewareSpec.class, "bus").options().get("url")).isEqualTo("queue://me:hunter3@host");
    }

    @Test
    void changesNothingForTheSameSpecsOrForWhatGetPrinted() {
        apply(SPECS);
        SpecStore.Snapshot before = store.snapshot();
        Map<SpecKey, Spec> watched = store.withReferences(TASK);
        String printed = Stream.of(Kind.values())
                .flatMap(kind -> engine().list(kind).stream())
                .map(SpecDocument::toYaml)
                .collect(Collectors.joining("---\n"));

        assertThat(printed).doesNotContain("hunter");
        for (String yaml : List.of(SPECS, printed)) {
            assertThat(apply(yaml).changes())
                    .extracting(SpecChange::effect)
                    .containsOnly(Effect.UNCHANGED)
                    .hasSize(3);
        }
        assertThat(store.snapshot()).isEqualTo(before);
        assertThat(store.withReferences(TASK)).isEqualTo(watched);
    }

    @Test
    void showsTheDifferenceAndStoresItUnlessItIsADryRun() {
        apply(SPECS);
        Map<SpecKey, Spec> watched = store.withReferences(TASK);
        String edited = "{kind: instance, id: shop, hosts: [a, b], user: me, password: other}";

        Apply.Result dryRun = engine().apply().withoutPreflight().run(List.of(new SpecText("in.yaml", edited)), true);

        assertThat(dryRun.changes().get(0).differences())
                .containsExactly(
                        new Difference("hosts", null, "[a, b]"),
                        new Difference("password", "(secret)", "(secret)"),
                        new Difference("host", "db", null));
        assertThat(store.withReferences(TASK)).isEqualTo(watched);
        assertThat(apply(edited)).isEqualTo(dryRun);
        assertThat(store.withReferences(TASK)).isNotEqualTo(watched);
    }

    @Test
    void anInstanceNamesATypeOfSourceThatIsInstalled() {
        assertThatThrownBy(() -> apply("{kind: instance, id: i, type: oracle, host: db, user: u}"))
                .hasMessageContainingAll("instance/i", "no source of the type 'oracle'", "The types are: mysql.");

        apply("{kind: instance, id: i, type: MySQL, host: db, user: u}");

        assertThat(store.get(InstanceSpec.class, "i").type()).isEqualTo("mysql");
    }

    @Test
    void refusesWithEveryErrorAndStoresNothing() {
        String faulty = SPECS + """
                ---
                kind: task
                id: second
                instance: shpo
                middleware: bus
                rules: a`b`{'ddl':true}&a`c`{'topic':'t','filter':[{'field':'x'}]}
                from: whenever
                ---
                {kind: middleware, id: other, type: pigeon}
                ---
                kind: middleware
                id: third
                type: queue
                url: nowhere
                ---
                {kind: offline, id: replay, task: second}
                """;

        assertThatThrownBy(() -> apply(faulty))
                .isInstanceOfSatisfying(
                        RefusedException.class,
                        refusal -> assertThat(refusal.errors()).hasSize(8))
                .hasMessageContainingAll(
                        "in.yaml:20: task/second: There is no instance 'shpo'.\n  Did you mean 'shop'?",
                        "in.yaml:22: task/second: rule 1 (a`b): It has no topic.",
                        "protobuf3 cannot carry DDL",
                        "rule 2 (a`c): The item filter has an element without rule",
                        "in.yaml:23: task/second:",
                        "in.yaml:25: middleware/other: There is no receiver named 'pigeon'",
                        "in.yaml:30: middleware/third: The url is malformed.",
                        "in.yaml:32: offline/replay: The field files is missing");
        assertThat(session.children(session.layout().root())).isEmpty();
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void refusesAChangeThatWouldBreakAStoredJob() {
        apply(SPECS.replace("'users'}", "'users','ddl':true}\nserializer: json"));

        assertThatThrownBy(() -> apply("{kind: middleware, id: bus, type: table, url: 'queue://host'}"))
                .hasMessageContaining("task/用户: The middleware 'bus' takes rows");
    }

    @Test
    void aDumpIntoAnotherTargetIsJudgedWithTheFormatThatItInherits() {
        apply(SPECS.replace("'users'}", "'users','ddl':true}\nserializer: json"));

        Apply.Result result = apply("""
                {kind: middleware, id: other, type: queue, url: 'queue://other'}
                ---
                {kind: dump, id: d, task: 用户, middleware: other}
                """);

        assertThat(result.changes()).extracting(SpecChange::effect).containsExactly(Effect.CREATED, Effect.CREATED);
    }

    @Test
    void aDumpHasAWarningFromAVerifyWithDifferencesUntilOneWithNone() {
        apply(SPECS + "---\n{kind: dump, id: d, task: 用户}");
        VerifyHistory results = new VerifyHistory(session, "d");
        StoredJob dump = engine().job(new SpecKey(Kind.DUMP, "d"));

        results.add(new VerifyHistory.Result("", false, 9, Map.of("missing", 2L), 2, List.of()));
        results.add(new VerifyHistory.Result("", false, 9, Map.of("missing", 3L), 3, List.of()));
        results.add(new VerifyHistory.Result("", false, 9, Map.of("undecided", 1L), 1, List.of()));
        assertThat(dump.status().warnings()).singleElement().asString().contains("verify: 3", "d --repair");

        results.add(new VerifyHistory.Result("", true, 9, Map.of("missing", 3L), 0, List.of()));
        assertThat(dump.status().warnings()).isEmpty();
    }

    @Test
    void refusesASecondKeyUnlessItIsGivenOnPurposeWhileNothingRuns() {
        apply(SPECS);
        store = new SpecStore(session, new Secrets(Map.of(), data.resolve("elsewhere")));
        String late = "{kind: instance, id: late, host: db, user: me, password: x}";

        assertThatThrownBy(() -> apply(late)).hasMessageContainingAll("instance/late", "has no secret key");
        store.secrets().createKey();
        try (LockedJob running = new StoredJob(session, "task", "other").lock("run")) {
            assertThatThrownBy(() -> apply(late)).hasMessageContaining("another key");
        }
        assertThat(apply(late).warnings()).singleElement().asString().contains("instance/late", "another key");
    }

    @Test
    void refusesAJobThatItCannotCheckForLackOfAPlugin() {
        apply(SPECS);
        List<SpecText> task = List.of(new SpecText("in.yaml", SPECS.substring(0, SPECS.indexOf("---"))));

        assertThatThrownBy(() -> new Engine(store, Plugins.of(), new Installation(data, data))
                        .apply()
                        .withoutPreflight()
                        .run(task, false))
                .hasMessageContaining("in.yaml:4: task/用户: There is no receiver named 'queue'");
    }

    @Test
    void storesAsMuchAsTheLimitAllows() {
        apply(SPECS + "note: " + "x".repeat(897_000));

        assertThat(store.get(MiddlewareSpec.class, "bus").options().get("note")).hasSize(897_000);
    }

    @Test
    void refusesNoSpecsAndMoreThanATransactionHolds() {
        assertThatThrownBy(() -> apply("# empty\n---\n")).hasMessageContaining("There is no spec in in.yaml");
        assertThatThrownBy(() -> apply(SPECS + "note: " + "x".repeat(900_000)))
                .hasMessageContaining("in several parts");
        assertThat(data.resolve("secret.key")).doesNotExist();
        assertThat(store.snapshot().documents()).isEmpty();
    }

    @Test
    void storesNothingOnTopOfAChangeThatItDidNotSee() {
        apply(SPECS);
        SpecStore.Snapshot stale = store.snapshot();
        engine().delete(TASK);

        assertThat(store.save(stale, List.of(stale.documents().get(INSTANCE)))).isFalse();
        assertThat(store.delete(stale, INSTANCE)).isFalse();
        assertThat(store.keys(Kind.INSTANCE)).containsExactly(INSTANCE);
    }

    @Test
    void concurrentAppliesAllLand() {
        List<CompletableFuture<Apply.Result>> applies = IntStream.range(0, 6)
                .mapToObj(number -> CompletableFuture.supplyAsync(
                        () -> apply("{kind: instance, id: i" + number + ", host: db, user: me, password: p}"),
                        work -> new Thread(work).start()))
                .toList();

        assertThat(applies)
                .allSatisfy(each -> assertThat(each.join().warnings()).isEmpty());
        assertThat(store.keys(Kind.INSTANCE))
                .hasSize(6)
                .allSatisfy(key -> assertThat(store.get(InstanceSpec.class, key.id())
                                .settings()
                                .password()
                                .get())
                        .isEqualTo("p"));
    }

    @Test
    void deletesOnlyWhatIsNeitherUsedNorRunningAndItsStateWithIt() throws Exception {
        apply(SPECS);
        Engine engine = engine();
        String job = session.layout().job("task", TASK.id());
        String holder = session.layout().lock("task", TASK.id()) + "/holder";
        session.ensure(job + "/state/checkpoint");
        session.ensure(session.layout().instance("shop") + "/base");
        session.client()
                .create()
                .creatingParentsIfNeeded()
                .withMode(CreateMode.EPHEMERAL)
                .forPath(holder);

        assertThatThrownBy(() -> engine.delete(INSTANCE)).hasMessageContaining("it is used by task/用户");
        assertThatThrownBy(() -> engine.delete(TASK)).hasMessageContaining("it is running");
        assertThat(store.delete(store.snapshot(), TASK)).isFalse();
        assertThat(session.read(job + "/state/checkpoint")).isNotNull();

        session.client().delete().forPath(holder);
        engine.delete(TASK);
        engine.delete(INSTANCE);

        assertThat(session.read(job)).isNull();
        assertThat(session.read(session.layout().instance("shop"))).isNull();
        assertThatThrownBy(() -> engine.delete(TASK)).hasMessageContaining("There is no task '用户'");
    }

    private Apply.Result apply(String yaml) {
        return engine().apply().withoutPreflight().run(List.of(new SpecText("in.yaml", yaml)), false);
    }

    private Engine engine() {
        return new Engine(store, SamplePlugins.load(), new Installation(data, data));
    }
}
