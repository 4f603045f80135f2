package io.duckula.filter;

import static io.duckula.filter.Filtering.USERS;
import static io.duckula.filter.Filtering.VERSION;
import static io.duckula.filter.Filtering.change;
import static io.duckula.filter.Filtering.row;
import static io.duckula.plugin.change.Operation.DELETE;
import static io.duckula.plugin.change.Operation.INSERT;
import static io.duckula.plugin.change.Operation.READ;
import static io.duckula.plugin.change.Operation.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RowFiltersTest {
    private static final Row OURS = row("acme", "1", "7", "555");
    private static final Row THEIRS = row("acme2", "1", "7", "666");
    private static final Row KEY_ONLY =
            Row.of(USERS, new String[] {null, "1", null, null}, BitSet.valueOf(new long[] {0b1101}));

    private final Filtering tenant = new Filtering("regular TENANT acme");

    @Test
    void aRowPassesOnlyIfItsWholeValueMatches() {
        Change insert = change(INSERT, null, OURS);

        assertThat(tenant.run(insert)).singleElement().isSameAs(insert);
        assertThat(tenant.show(READ, null, THEIRS)).isEmpty();
        assertThat(tenant.show(UPDATE, THEIRS, THEIRS)).isEmpty();
        assertThat(tenant.show(DELETE, THEIRS, null)).isEmpty();
        assertThat(new Filtering("regular tenant .*").show(INSERT, null, row(null, "1", "7", "")))
                .isEmpty();
    }

    @Test
    void aRowThatEntersOrLeavesShowsOnlyTheImageThatPasses() {
        assertThat(tenant.show(UPDATE, THEIRS, OURS)).containsExactly("INSERT [acme, 1, 7, 555]");
        assertThat(tenant.show(UPDATE, OURS, THEIRS)).containsExactly("DELETE [acme, 1, 7, 555]");
    }

    @Test
    void aRowThatLeavesIsDeletedBelowTheVersionOfAnotherJobsInsert() {
        assertThat(tenant.run(change(UPDATE, OURS, THEIRS).needingLookup()))
                .singleElement()
                .extracting(Change::version, Change::needsLookup)
                .containsExactly(VERSION - 1, true);
    }

    @Test
    void anOldImageThatCannotBeJudgedIsDeletedByKeyAndRouting() {
        assertThat(tenant.show(UPDATE, null, THEIRS)).containsExactly("DELETE [-, 1, 7, -]");
        assertThat(tenant.show(UPDATE, KEY_ONLY, THEIRS)).containsExactly("DELETE [-, 1, 7, -]");
        assertThat(tenant.show(DELETE, KEY_ONLY, null)).containsExactly("DELETE [-, 1, -, -]");
        assertThat(tenant.show(DELETE, row(null, "1", "7", null), null)).containsExactly("DELETE [-, 1, 7, -]");
    }

    @Test
    void aNewImageThatCannotBeJudgedDoesNotPass() {
        assertThatThrownBy(() -> tenant.show(INSERT, null, KEY_ONLY)).isInstanceOf(BadRowException.class);
        assertThatThrownBy(() -> new Filtering("regular tenent acme").show(INSERT, null, OURS))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("'tenent', which shop.users does not have");
        assertThatThrownBy(() -> new Filtering("sql _ select @{id}").show(INSERT, null, OURS))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("The sql filter on shop.users failed");
    }

    @Test
    void deletesBypassASqlFilterWithKeyAndRoutingAlone() {
        assertThat(new Filtering("sql _ select @{parent}").show(DELETE, THEIRS, null))
                .containsExactly("DELETE [-, 1, 7, -]");
    }

    @Test
    void aDeleteMayDescribeNoMoreOfItsTableThanTheKey() {
        Table keyOnly = USERS.toBuilder()
                .columns(USERS.columns().subList(1, 2))
                .key(List.of(0))
                .build();

        assertThat(new Filtering("regular tenant acme", "mask phone hash").show(DELETE, Row.of(keyOnly, "1"), null))
                .containsExactly("DELETE [1]");
    }

    @Test
    void operationsAreJudgedAsTheSourceMadeThem() {
        Filtering archive = new Filtering("opttype _ Insert, update", "regular tenant acme");

        assertThat(archive.show(DELETE, OURS, null)).isEmpty();
        assertThat(archive.show(UPDATE, OURS, THEIRS)).containsExactly("DELETE [acme, 1, 7, 555]");
        assertThat(new Filtering("opttype _ delete").show(READ, null, OURS)).hasSize(1);
    }

    @Test
    void anExpressionThatExplodesOnOneValueMakesABadRowWithoutShowingIt() {
        Filtering costly = new Filtering("regular phone (?:a|bc)*");

        assertThatThrownBy(() -> costly.show(INSERT, null, row("t", "1", "7", "abc".repeat(1_000_000))))
                .isInstanceOf(BadRowException.class)
                .hasMessageContaining("too many steps")
                .hasMessageNotContaining("abcabc");
        assertThatThrownBy(() -> new Filtering("regular phone .*a.*a.*b")
                        .show(INSERT, null, row("t", "1", "7", "a".repeat(50_000))))
                .isInstanceOf(BadRowException.class);
    }

    @Property(tries = 200, seed = "1")
    void anyHistoryLeavesTheTargetWithTheRowsThatPass(@ForAll long seed) {
        Random random = new Random(seed);
        Map<String, Row> source = new HashMap<>();
        Map<String, String> target = new HashMap<>();
        for (int step = 0; step < 40; step++) {
            Row before = source.remove("" + random.nextInt(5));
            Row after = row(random.nextBoolean() ? "acme" : "other", "" + random.nextInt(5), "7", "" + step);
            if (source.putIfAbsent(after.text(1), after) != null) {
                after = null;
            }
            if (before != null || after != null) {
                tenant.run(change(before == null ? INSERT : after == null ? DELETE : UPDATE, before, after))
                        .forEach(change -> apply(change, target));
            }
        }

        assertThat(target.values())
                .containsExactlyInAnyOrderElementsOf(source.values().stream()
                        .filter(row -> row.text(0).equals("acme"))
                        .map(Filtering::text)
                        .toList());
    }

    private static void apply(Change change, Map<String, String> target) {
        assertThat(Filtering.text(change.before()) + Filtering.text(change.after()))
                .doesNotContain("other");
        if (change.before() != null) {
            assertThat(target.remove(change.before().text(1))).isNotNull();
        }
        if (change.after() != null) {
            target.put(change.after().text(1), Filtering.text(change.after()));
        }
    }
}
