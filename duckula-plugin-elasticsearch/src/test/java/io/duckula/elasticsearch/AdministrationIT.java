package io.duckula.elasticsearch;

import static io.duckula.elasticsearch.Rig.insert;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdministrationIT extends SearchCase {
    private String problems(Table... tables) {
        return rig.admin().check(rig.declaration, List.of(tables)).stream()
                .filter(finding -> finding.severity() != Finding.Severity.OK)
                .map(Finding::toString)
                .collect(Collectors.joining("\n"));
    }

    @Test
    void aCheckCreatesNothingAndFindsWhatTheServerWouldRefuse() {
        assertThat(problems(users)).isEmpty();
        rig.declaration.fields.put("name", "txet");

        assertThat(problems(users)).contains("ERROR", "txet");
        assertThat(problems(rig.table("users", "a.b INT", "a_b INT"))).contains("needs the field a_b");
        assertThat(rig.admin().resolve(rig.name)).isNull();
    }

    @Test
    void changesAreMadeInPlaceOrSaidToNeedAReindex() {
        rig.declaration.fields.put("id", Map.of("index", "true", "fields", Map.of("raw", Map.of("type", "keyword"))));
        rig.create(users);
        assertThat(problems(users)).isEmpty();

        rig.declaration.members.putAll(Map.of("shards", "2", "replicas", "2", "documentId", "{db}:{key}"));
        rig.declaration.settings.put("refresh_interval", "7s");
        rig.declaration.fields.put("name", "text");
        rig.create(users);

        assertThat(problems(users))
                .contains(
                        "needs a reindex",
                        "number_of_shards is 1",
                        "name is keyword, not text",
                        "ids are made as {key}");
        JsonNode settings = rig.request("GET", "/" + rig.name + "/_settings", "");
        assertThat(settings.findPath("refresh_interval").asText()).isEqualTo("7s");
        assertThat(settings.findPath("number_of_replicas").asInt()).isEqualTo(2);
    }

    @Test
    void aShadowIsWrittenInItsOwnTypesAndThenSwappedIn() {
        rig.create(users);
        rig.declaration.fields.put("id", "keyword");
        String shadow = rig.admin().createShadow(rig.declaration, List.of(users));
        rig.declaration.concreteNames.add(shadow);
        rig.write(insert(3, users, "1", "a"));
        assertJson(rig.documents().get("1").path("id"), "1");

        assertThat(rig.admin().swap(rig.name, shadow)).isEqualTo(rig.name + "-000001");

        assertJson(rig.documents().get("1").path("id"), "'1'");
        assertThat(rig.admin().swap(rig.name, shadow)).isNull();
        assertThat(problems(users)).isEmpty();
    }

    @Test
    void aFurtherAliasIsTakenFromAnotherIndexAndFollowsASwap() {
        String alias = rig.name + "_all";
        rig.request("PUT", "/" + rig.name + "_other", "{'aliases':{'" + alias + "':{}}}");
        rig.create(users);

        rig.admin().addAlias(rig.name, alias);
        assertThat(rig.admin().resolve(alias)).isEqualTo(rig.admin().resolve(rig.name));
        String shadow = rig.admin().createShadow(rig.declaration, List.of(users));
        rig.admin().swap(rig.name, shadow);

        assertThat(rig.admin().resolve(alias)).isEqualTo(shadow);
        assertThat(rig.admin().aliases(rig.name)).containsExactly(alias);
        rig.admin().removeAlias(rig.name, alias);
        rig.admin().removeAlias(rig.name, rig.name);
        assertThat(rig.admin().resolve(alias)).isNull();
        assertThat(rig.admin().resolve(rig.name)).isEqualTo(shadow);
    }

    @Test
    void anAdoptedIndexIsKeptAsACloneWhenAnAliasTakesItsName() {
        rig.request(
                "PUT",
                "/" + rig.name,
                "{'mappings':{'_meta':{'owner':'sales'},'properties':{'id':{'type':'integer'}}}}");
        rig.create(users);
        assertThat(rig.declaration.concreteNames).containsExactly(rig.name);
        assertThat(rig.request("GET", "/" + rig.name, "").toString()).contains("sales", "600s", "integer", "\"name\"");
        String shadow = rig.admin().createShadow(rig.declaration, List.of(users));
        rig.declaration.concreteNames.add(shadow);
        rig.write(insert(3, users, "1", "before"));

        String kept = rig.admin().swap(rig.name, shadow);
        rig.write(insert(3, users, "2", "after"));

        assertThat(rig.admin().resolve(rig.name)).isEqualTo(shadow);
        assertThat(rig.documents()).containsOnlyKeys("1", "2");
        assertThat(rig.search(kept, "{'match_all':{}}")).containsOnlyKeys("1", "2");
    }

    @Test
    void anInspectorFindsWhatIsMissingDifferentOrLeftOver() {
        rig.create(users);
        rig.write(IntStream.range(1, 1200)
                .mapToObj(id -> insert(5, users, "" + id, "a"))
                .toArray(Change[]::new));
        Inspector inspector = rig.inspector();

        List<Comparison> results = inspector.compare(
                List.of(insert(7, users, "1", "a"), insert(7, users, "0", "a"), insert(7, users, "2", null)));
        List<Inspector.Entry> entries = new ArrayList<>();
        inspector.scan(users, entries::addAll);

        assertThat(results).hasToString("[EQUAL, MISSING, DIFFERENT in name]");
        assertThat(results.get(2).storedVersion()).isEqualTo(5);
        assertThat(entries).hasSize(1199).allMatch(entry -> entry.version() == 5);
        rig.write(insert(9, users, "1", "since"));
        assertThat(inspector.remove(entries, 7)).isEqualTo(1198);
        assertThat(rig.documents()).containsOnlyKeys("1");
    }
}
