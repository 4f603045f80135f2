package io.duckula.ops.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.common.secret.Secrets;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.catalog.TableSummary;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.TaskSpec;
import io.duckula.ops.catalog.SyncPlan.Pick;
import io.duckula.ops.catalog.SyncPlan.Shape;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class SyncPlanTest {

    private static final TableName USERS = new TableName("shop", "users");
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static final TableName ITEMS = new TableName("shop", "items");

    @Property(tries = 300, seed = "7")
    void aPickedTableIsMatchedWhateverItsNameAndNoOtherIs(
            @ForAll
                    @StringLength(min = 1, max = 8)
                    @Chars({'a', '_', '1', '.', '*', '|', '`', '&', ' ', '$', '\\', '{', '<', ':', '-', '表', '、', '\''})
                    String name) {
        List<Spec> specs = read(Shape.INDEXES, new Pick(new TableName(name, name), null, ""));
        IndexSpec index = (IndexSpec) specs.get(0);
        TaskSpec task = (TaskSpec) specs.get(1);

        assertThat(index.parts().get(0).matches(name, name)).isTrue();
        assertThat(task.rules().match(name, name)).isNotNull();
        assertThat(task.rules().match(name, name + "1")).isNull();
        assertThat(task.rules().match(name + "1", name)).isNull();
    }

    @Test
    void childrenShareTheirParentsIndexAndOtherTablesGetTheirOwn() {
        List<Spec> specs = read(
                Shape.INDEXES,
                new Pick(ORDERS, USERS, "user_id"),
                new Pick(USERS, null, ""),
                new Pick(ITEMS, null, ""));

        assertThat(specs)
                .map(spec -> spec.key().toString())
                .containsExactly("index/s-users", "index/s-items", "task/s");
        assertThat(((IndexSpec) specs.get(0)).parts())
                .map(IndexSpec.Part::foreignKey)
                .containsExactly(null, "user_id");
        assertThat(((TaskSpec) specs.get(2)).rules().text())
                .isEqualTo("shop`users|orders`{'index':'s-users'} & shop`items`{'index':'s-items'}");
    }

    @Test
    void aTopicTakesAllTables() {
        List<Spec> specs = read(Shape.TOPIC, new Pick(USERS, null, ""), new Pick(ITEMS, null, ""));

        assertThat(((TaskSpec) specs.get(0)).rules().text()).isEqualTo("shop`users|items`{'topic':'s'}");
    }

    @Test
    void aJoinHasTwoLevels() {
        List<TableSummary> chain = List.of(table(USERS, null), table(ORDERS, USERS), table(ITEMS, ORDERS));

        assertThat(JoinGuess.of(chain))
                .containsExactly(new Pick(USERS, null, ""), new Pick(ORDERS, USERS, "ref"), new Pick(ITEMS, null, ""));
        assertThatThrownBy(() -> read(
                        Shape.INDEXES,
                        new Pick(USERS, null, ""),
                        new Pick(ORDERS, USERS, "a"),
                        new Pick(ITEMS, ORDERS, "b")))
                .hasMessageContaining("two levels");
    }

    @Test
    void aForeignKeyThatIsNotDeclaredIsGuessedFromItsName() {
        assertThat(JoinGuess.foreignKey(table(ORDERS, null), table(USERS, null)))
                .isEqualTo("user_id");
        assertThat(JoinGuess.foreignKey(table(ORDERS, null), table(ITEMS, null)))
                .isEmpty();
    }

    @Test
    void aSuggestedNameIsFreeAndAllowed() {
        assertThat(SyncPlan.suggestName(USERS, Set.of(new SpecKey(Kind.TASK, "users"))))
                .isEqualTo("users-2");
        assertThat(SyncPlan.checkName(SyncPlan.suggestName(new TableName("d", "用户"), Set.of())))
                .isEqualTo("sync");
    }

    private static TableSummary table(TableName name, TableName parent) {
        return new TableSummary(
                name,
                0,
                List.of("id", "ref", "user_id"),
                List.of("id"),
                parent == null ? List.of() : List.of(new TableSummary.Link(List.of("ref"), parent, List.of("id"))));
    }

    private static List<Spec> read(Shape shape, Pick... picks) {
        SpecParser parser = new SpecParser(new Secrets(Map.of(), Path.of("unused")))
                .read(
                        "plan",
                        new SyncPlan("s", "i", "m", shape, List.of(picks))
                                .text()
                                .yaml());
        assertThat(parser.faults()).isEmpty();
        return parser.drafts().stream().map(ParsedSpec::spec).toList();
    }
}
