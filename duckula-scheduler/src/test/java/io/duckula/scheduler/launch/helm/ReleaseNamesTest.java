package io.duckula.scheduler.launch.helm;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.launch.Workload;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ReleaseNamesTest {
    private static final ReleaseNames NAMES = new ReleaseNames("/duckula", "k");

    @Test
    void namesNeverChange() {
        assertThat(NAMES.of(task("Shop_orders"))).isEqualTo("task-shop-orders-0b6c19df6474");
    }

    @Test
    void serversInstallationsAndActionsHaveNamesOfTheirOwn() {
        SpecKey dump = new SpecKey(Kind.DUMP, "a");
        assertThat(List.of(
                        NAMES.of(Workload.run(dump)),
                        NAMES.of(new Workload(dump, Workload.Action.VERIFY)),
                        new ReleaseNames("/other", "k").of(Workload.run(dump)),
                        new ReleaseNames("/duckula", "K").of(Workload.run(dump))))
                .doesNotHaveDuplicates();
    }

    @Property(seed = "1", tries = 300)
    void idsThatLookAlikeGetValidAndDifferentNames(
            @ForAll @Chars({'a', 'A', '7', '_', '-', '.', '表'}) @StringLength(max = 62) String middle) {
        List<String> names = "_aA表"
                .chars()
                .mapToObj(last -> NAMES.of(task("_" + middle + (char) last)))
                .toList();

        assertThat(names)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.length() <= 52 && name.matches("task(-[a-z0-9]+)+"));
    }

    private static Workload task(String id) {
        return Workload.run(new SpecKey(Kind.TASK, id));
    }
}
