package io.duckula.task.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.source.catalog.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlCatalogTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static final TableName OTHER = new TableName("shop", "other");

    private static TableSchema schema(String text) {
        ColumnSchema column = new ColumnSchema(
                text, "enum", 1, 2, true, false, "gbk", List.of(text, "?"), false, true, Set.of(1), true);
        IndexSchema index = new IndexSchema("i", IndexSchema.Kind.UNIQUE, List.of(new IndexSchema.Part(text, 3)), true);
        return TableSchema.of(
                List.of(column), "latin1", "innodb", List.of(index), List.of(new ForeignKey(text, true)), text);
    }

    private static MysqlCatalog shop() {
        MysqlCatalog catalog = MysqlCatalog.empty(false);
        catalog.putDatabase("shop", new DatabaseState("utf8mb4", true));
        catalog.put(ORDERS, schema("a"));
        return catalog;
    }

    @Test
    void tellsAbsentFromUnknown() {
        MysqlCatalog catalog = shop();
        catalog.putDatabase("unlisted", DatabaseState.UNKNOWN);
        catalog.putUnknown(ORDERS, "it was lost");
        assertThat(catalog.isAbsent(OTHER)).isTrue();
        assertThat(catalog.isAbsent(new TableName("nowhere", "t"))).isTrue();
        assertThat(catalog.isAbsent(new TableName("unlisted", "t"))).isFalse();
        assertThat(MysqlCatalog.unknown().isAbsent(OTHER)).isFalse();
        assertThat(catalog.isAbsent(ORDERS)).isFalse();
        assertThat(catalog.whyUnknown(ORDERS)).isEqualTo("it was lost");
    }

    @Test
    void ignoresCaseOnlyWhereTheServerDoes() {
        MysqlCatalog catalog = MysqlCatalog.empty(true);
        catalog.put(new TableName("Shop", "Orders"), schema("a"));
        assertThat(catalog.tables()).containsOnlyKeys(ORDERS);
        assertThat(shop().find(new TableName("shop", "Orders"))).isNull();
    }

    @Test
    void sharesEqualShardsInMemoryAndInStorage() {
        MysqlCatalog catalog = shop();
        catalog.takeDelta();
        IntStream.range(0, 5000).forEach(shard -> catalog.put(new TableName("shop", "t" + shard), schema("a")));
        assertThat(catalog.find(new TableName("shop", "t4999"))).isSameAs(catalog.find(ORDERS));
        assertThat(CatalogCodec.encode(List.of(catalog.takeDelta(), catalog.snapshot()))
                        .path("schemas"))
                .hasSize(1);
        catalog.put(ORDERS, schema("a"));
        assertThat(catalog.takeDelta().isEmpty()).isTrue();
    }

    @Test
    void sharesEqualColumnsBetweenDifferentTables() {
        ColumnSchema keyed = schema("a").columns().get(0);
        ColumnSchema keyless = new TableSchema(List.of(keyed.withName("a")), List.of(), "gbk")
                .columns()
                .get(0);
        assertThat(keyless).isSameAs(keyed);
        assertThat(keyless.toColumn(1)).isSameAs(keyed.toColumn(1)).isNotEqualTo(keyed.toColumn(2));
    }

    @Test
    void adoptsOnlyWhatItDoesNotKnow() {
        TableName lost = new TableName("shop", "lost");
        TableName unlisted = new TableName("more", "t");
        MysqlCatalog catalog = shop();
        catalog.putUnknown(lost, "it was lost");
        catalog.putDatabase("more", DatabaseState.UNKNOWN);
        MysqlCatalog other = shop();
        other.putDatabase("more", new DatabaseState("gbk", true));
        Stream.of(ORDERS, OTHER, lost, unlisted).forEach(name -> other.put(name, schema("b")));
        catalog.adoptUnknown(other);
        assertThat(catalog.tables()).isEqualTo(Map.of(ORDERS, schema("a"), lost, schema("b"), unlisted, schema("b")));
        assertThat(catalog.database("more")).isEqualTo(new DatabaseState("gbk", true));
    }

    @Property(tries = 100, seed = "1")
    void storedDeltasRebuildTheCatalog(@ForAll long seed, @ForAll String text) throws IOException {
        Random random = new Random(seed);
        MysqlCatalog catalog = MysqlCatalog.empty(random.nextBoolean());
        List<CatalogDelta> deltas = new ArrayList<>(List.of(catalog.snapshot()));
        for (int step = 0; step < 40; step++) {
            TableName name = new TableName("D" + random.nextInt(2), text + random.nextInt(4));
            switch (random.nextInt(7)) {
                case 0 ->
                    catalog.putDatabase(name.database(), new DatabaseState(text, random.nextBoolean(), Set.of(text)));
                case 1 -> catalog.removeDatabase(name.database());
                case 2 -> catalog.remove(name);
                case 3 -> catalog.putUnknown(name, text);
                case 4 -> deltas.add(catalog.takeDelta());
                default -> catalog.put(name, schema(text + random.nextInt(3)));
            }
        }
        deltas.add(catalog.takeDelta());
        MysqlCatalog rebuilt = shop();
        CatalogCodec.decode(JSON.readTree(JSON.writeValueAsBytes(CatalogCodec.encode(deltas))))
                .forEach(rebuilt::apply);
        assertThat(rebuilt.snapshot())
                .isEqualTo(catalog.snapshot())
                .isEqualTo(catalog.copy().snapshot());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "{\"schemas\":[[]],\"deltas\":[]}",
                "{\"schemas\":[],\"deltas\":[[true,true,true,{},{\"d\":{\"t\":0}}]]}"
            })
    void refusesDamagedStorage(String json) {
        assertThatThrownBy(() -> CatalogCodec.decode(JSON.readTree(json))).isInstanceOf(IllegalArgumentException.class);
    }
}
