package io.duckula.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SearchPreflightIT extends SearchCase {
    private List<String> locate(ReceiverPlugin plugin, Table... tables) {
        return plugin.locate(Options.of(rig.options), List.of(tables), table -> null).stream()
                .map(location -> location == null ? "none" : location.area() + " " + location.key())
                .toList();
    }

    @Test
    void aDeclaredIndexIsLocatedAlikeBeforeAndAfterItIsCreated() {
        rig.declaration.members.put("documentId", "{instance}:{shard}:{key}");
        Table shard = rig.table("users_2", "id INT");
        Table stranger = rig.table("orders", "id INT");
        ReceiverPlugin early = new ElasticsearchPlugin().forJob(List.of(rig.declaration), "east");
        List<String> planned = locate(early, users, shard, stranger);
        assertThat(early.check(Options.of(rig.options), List.of(users)))
                .extracting(Finding::severity)
                .containsOnly(Finding.Severity.OK);

        rig.create(users);

        String index = "the index " + rig.name + "-000001, under the ids ";
        assertThat(locate(rig.plugin(), users, shard, stranger))
                .isEqualTo(planned)
                .containsExactly(index + "east::{key} [0]", index + "east:2:{key} [0]", "none");

        rig.request("DELETE", "/" + rig.name + "-000001", "");
        assertThat(rig.plugin().check(Options.of(rig.options), List.of(users, shard)))
                .filteredOn(finding -> finding.severity() == Finding.Severity.ERROR)
                .singleElement()
                .asString()
                .contains("has been deleted");
    }

    @Test
    void twoNamesOfOneIndexAreOneArea() {
        rig.items.putAll(Map.of("partitions", "1", "copynum", "0", "key", "name"));
        Table first = rig.table("users", "id INT", "name VARCHAR");
        List<String> planned = locate(rig.plugin(), first);
        rig.write(Rig.insert(1, first, "1", "a"));
        rig.items.put("index", rig.name + "-000001");

        assertThat(locate(rig.plugin(), first, rig.table("others", "id INT", "name VARCHAR")))
                .containsOnly(planned.get(0))
                .containsOnly("the index " + rig.name + "-000001 [1]");
    }
}
