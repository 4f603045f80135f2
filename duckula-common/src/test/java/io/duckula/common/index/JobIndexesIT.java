package io.duckula.common.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.duckula.common.job.Destination;
import io.duckula.common.job.LocalJob;
import io.duckula.common.rule.Rules;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobIndexesIT {
    private static final Rules RULES = Rules.parse("shop`users`{'index':'people'} & shop`other`{'index':'undeclared'}");
    private static final String SPEC = """
            kind: index
            id: people
            middleware: search
            instance: [east, west]
            table: shop_.user_
            children:
              - {table: shop_.home_, foreign_key: user_id, name: homes}
            settings: {analysis: {analyzer: {a: {filter: [lowercase, trim]}}}}
            fields: {City.Name: text}
            """;

    @TempDir
    Path data;

    private ZooKeeperSession session;
    private SpecStore specs;
    private IndexStore store;

    @BeforeEach
    void storeSpec() {
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), SharedServers.uniqueName("indexes")));
        specs = new SpecStore(session, new Secrets(Map.of(), data));
        store = new IndexStore(specs);
        specs.save(specs.snapshot(), List.of(parse(SPEC).document()));
        store.save("people", new IndexState("people-1", null));
    }

    @AfterEach
    void close() {
        if (session != null) {
            session.close();
        }
    }

    private ParsedSpec parse(String yaml) {
        SpecParser parser = new SpecParser(specs.secrets());
        parser.read("in.yaml", yaml);
        assertThat(parser.faults()).isEmpty();
        return parser.drafts().get(0);
    }

    private static Receiver open(JobIndexes indexes) {
        Receiver idle = new Receiver() {
            @Override
            public void send(Batch batch) {
                batch.allDurable();
            }

            @Override
            public void close() {}
        };
        return indexes.announcing(Destination.of(idle, null))
                .open(new LocalJob("task/t").context())
                .receiver();
    }

    @Test
    void aJobIsGivenTheDeclaredIndexesOfItsMiddleware() {
        List<DeclaredIndex> indexes = new JobIndexes(specs, RULES, "search").all();

        assertThat(indexes)
                .containsExactly(new DeclaredIndex((IndexSpec) parse(SPEC).spec(), List.of("people-1")));
        DeclaredIndex index = indexes.get(0);
        assertThat(index.partOf(Table.builder("shop_1", "home_07").build()).foreignKey())
                .isEqualTo("user_id");
        assertThat(index.fields()).containsEntry("City.Name", "text");
        assertThat(parse(specs.document(index.spec().key()).toYaml()).spec()).isEqualTo(index.spec());
        assertThat(new JobIndexes(specs, RULES, "other").all()).isEmpty();
    }

    @Test
    void aRebuildSeesWhoDoesNotWriteToItsShadowYet() {
        JobIndexes before = new JobIndexes(specs, RULES, "search");
        Receiver old = open(before);
        int version = specs.version();

        store.save("people", new IndexState("people-1", "people-2"));

        assertThat(specs.version()).isNotEqualTo(version);
        assertThat(before.isCurrent()).isFalse();
        assertThat(store.outdatedWriters("people")).containsExactly("task/t");
        assertThatThrownBy(() -> open(before)).isInstanceOf(RetriableException.class);
        old.close();
        try (Receiver unused = open(new JobIndexes(specs, RULES, "search"))) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> store.outdatedWriters("people").isEmpty());
        }
    }
}
