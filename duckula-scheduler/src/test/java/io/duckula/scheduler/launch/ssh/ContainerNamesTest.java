package io.duckula.scheduler.launch.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.scheduler.launch.Workload;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class ContainerNamesTest {
    @Property(seed = "1", tries = 200)
    void aNameIsLegalAndParsesBackToItsWorkloadOnItsServerOnly(
            @ForAll @StringLength(max = 20) @Chars({'a', 'F', '0', '_', '-', '.', 'é', '订'}) String middle) {
        ContainerNames names = ContainerNames.of("me", "here");
        String id = "6" + middle + "1";

        for (Workload workload : List.of(
                Workload.run(new SpecKey(Kind.TASK, id)),
                Workload.run(new SpecKey(Kind.DUMP, id)),
                new Workload(new SpecKey(Kind.DUMP, id), Workload.Action.VERIFY))) {
            String name = names.name(workload);
            assertThat(name).matches("[a-zA-Z0-9][a-zA-Z0-9_.-]+");
            assertThat(names.workload(name)).contains(workload);
            assertThat(ContainerNames.of("me", "there").workload(name)).isEmpty();
        }
    }
}
