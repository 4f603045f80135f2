package io.duckula.task.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.position.FilePosition;
import io.duckula.task.position.GtidSet;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class VersionScaleTest {
    private static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    private static BinlogPosition at(String file, long offset, String gtids) {
        return new BinlogPosition(new FilePosition(file, offset), 0, GtidSet.parse(gtids, false), null, true, 0);
    }

    private static long removal(long version) {
        return Change.of(Operation.INSERT, null, Row.of(Table.builder("d", "t").build()), Origin.of(0, "", ""), version)
                .removalVersion();
    }

    @Property(seed = "3", tries = 500)
    void changesKeepTheirOrderInsideTheirTransactionAndBelowARead(@ForAll @LongRange(max = 2_000_000) long index) {
        VersionScale scale = new VersionScale(1 << 30, true);
        long floor = scale.at(at("b.1", 9, SERVER + ":1-5"));
        long ceiling = scale.at(at("b.1", 99, SERVER + ":1-5:9"));
        long version = VersionScale.ofChange(floor, ceiling, index);
        long next = VersionScale.ofChange(floor, ceiling, index + 1);

        assertThat(removal(version)).isGreaterThanOrEqualTo(floor);
        assertThat(removal(next)).isGreaterThanOrEqualTo(version);
        assertThat(next).isLessThan(ceiling - 1);
        if (index < 500_000) {
            assertThat(List.of(removal(version), version, removal(next), next))
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void withoutGtidsProgressFollowsFilesAndOffsetsOfAnySize() {
        VersionScale scale = new VersionScale(2, false);

        assertThat(Stream.of(
                                at("b.999999", 4, ""),
                                at("b.999999", 200, ""),
                                at("b.999999", 9_000_000_000L, ""),
                                at("b.1000000", 4, ""))
                        .map(scale::at)
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
