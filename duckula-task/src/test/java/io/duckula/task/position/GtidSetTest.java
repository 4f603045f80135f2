package io.duckula.task.position;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class GtidSetTest {
    private static final String A = "00000000-1111-2222-3333-444444444444";
    private static final String B = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final List<String> SOURCES = List.of(A, A + ":backfill", B + ":x", B + ":y");

    private static Gtid gtid(int code) {
        return new Gtid(SOURCES.get(code % SOURCES.size()), code / SOURCES.size() + 1, false);
    }

    private static GtidSet setOf(Collection<Integer> codes) {
        GtidSet set = GtidSet.empty(false);
        for (int code : codes) {
            set = set.plus(gtid(code));
        }
        return set;
    }

    @Property(seed = "1", tries = 300)
    void behavesAsASetOfTransactions(
            @ForAll @Size(max = 60) List<@IntRange(max = 79) Integer> one,
            @ForAll @Size(max = 60) List<@IntRange(max = 79) Integer> other) {
        GtidSet set = setOf(one);

        assertThat(GtidSet.parse(set.toString(), false)).isEqualTo(set);
        assertThat(((MysqlGtidSet) set).size()).isEqualTo(Set.copyOf(one).size());
        assertThat(IntStream.range(0, 90).filter(code -> set.contains(gtid(code))))
                .containsExactlyInAnyOrderElementsOf(Set.copyOf(one));
        assertThat(set.covers(setOf(other))).isEqualTo(one.containsAll(other));
        assertThat(set.plus(setOf(other)))
                .isEqualTo(setOf(Stream.concat(one.stream(), other.stream()).toList()));
        assertThat(set.minus(setOf(other)))
                .isEqualTo(
                        setOf(one.stream().filter(code -> !other.contains(code)).toList()));
    }

    @Test
    void readsTheServersSpellings() {
        String typed = B.toUpperCase(Locale.ROOT) + ":7:1-3:Tag:5000000000,\n" + A + ":2,\\n" + B + ":4";

        assertThat(GtidSet.parse(typed, false)).hasToString(A + ":2," + B + ":1-4:7:tag:5000000000");
        assertThat(GtidSet.parse(typed, false).withoutSourceOf(new Gtid(B + ":tag", 1, false)))
                .hasToString(A + ":2");
        for (String malformed : List.of(A, A + ":0", A + ":5-3", A + ":tag", A + ":9999999999999999999", "0-1-3")) {
            assertThatThrownBy(() -> GtidSet.parse(malformed, false)).isInstanceOf(InvalidInputException.class);
        }
    }

    @Test
    void aMariaDbServerHoldsOnlyTheVeryTransactionsThatItHas() {
        GtidSet promoted = GtidSet.parse("0-1-100,0-2-120,1-1-4", true);

        assertThat(promoted).hasToString("0-2-120,1-1-4");
        assertThat(promoted.covers(GtidSet.parse("0-1-105", true))).isTrue();
        assertThat(promoted.holds(GtidSet.parse("0-1-105", true))).isFalse();
        assertThat(promoted.holds(GtidSet.parse("0-1-100, 1-1-2", true))).isTrue();
    }
}
