package io.duckula.serializer.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Message;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The messages, letter by letter. Single quotes stand for double ones. */
class EnvelopeTest {
    private static final Table TABLE = Table.builder("d", "t")
            .columns(List.of(
                    Column.builder("Id", ColumnType.INT).declaredType("int").build(),
                    Column.builder("n", ColumnType.VARCHAR)
                            .declaredType("varchar(9)")
                            .build()))
            .key(List.of(0))
            .build();
    private static final Origin ORIGIN = Origin.of(2000, "p", "u:7");
    private static final Change UPDATE =
            Change.of(Operation.UPDATE, Row.of(TABLE, "4", null), Row.of(TABLE, "4", "x"), ORIGIN, 1);

    @Test
    void debezium() {
        assertThat(texts("debezium", UPDATE))
                .containsExactly(
                        "{'Id':4} {'before':{'Id':4,'n':null},'after':{'Id':4,'n':'x'},'source':{'version':'duckula',"
                                + "'connector':'mysql','name':'job','db':'d','table':'t','sequence':null,'row':0,'thread':null,"
                                + "'query':null,'ts_ms':2000,'ts_us':2000000,'ts_ns':2000000000,'server_id':0,'gtid':'u:7','file':'',"
                                + "'pos':0,'snapshot':'false'},'transaction':null,'op':'u','ts_ms':5,'ts_us':5000,'ts_ns':5000000}");
    }

    @Test
    void aTombstoneFollowsADeleteIfAskedForAndThereIsAKey() {
        Change delete = UPDATE.with(Operation.DELETE, UPDATE.before(), null);
        Table keyless = TABLE.toBuilder().key(List.of()).build();

        assertThat(texts("debezium", delete)).hasSize(1);
        assertThat(texts("debezium tombstones=true", delete)).hasSize(2).endsWith("{'Id':4} null");
        assertThat(texts("debezium tombstones=true", delete.with(Operation.DELETE, Row.of(keyless, "4", "x"), null)))
                .hasSize(1);
    }

    @Test
    void canal() {
        assertThat(texts("canal", UPDATE))
                .containsExactly(
                        "null {'data':[{'Id':'4','n':'x'}],'old':[{'n':null}],'type':'UPDATE','database':'d','table':'t',"
                                + "'isDdl':false,'sql':'','mysqlType':{'Id':'int','n':'varchar(9)'},'sqlType':{'Id':4,'n':12},"
                                + "'pkNames':['Id'],'es':2000,'gtid':'u:7','id':1,'ts':5}");
    }

    @Test
    void canalsOwnFormsAreAnOption() {
        assertThat(texts(
                                "canal binary=iso-8859-1 enums=numbers",
                                EveryType.change(Operation.INSERT, null, EveryType.row()))
                        .get(0))
                .contains("'fixed':'ÿ\\u0000'", "'state':'2'", "'tags':'5'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CREATE", "ALTER", "RENAME", "TRUNCATE", "DROP"})
    void canalCarriesDdlWhereARuleAsksForIt(SchemaChange.Kind kind) {
        SchemaChange statement = SchemaChange.of(
                kind,
                "sql",
                kind == SchemaChange.Kind.RENAME ? Table.builder("e", "u").build() : null);
        Table asking = TABLE.toBuilder().rule(Rule.of(Map.of("ddl", "true"))).build();

        List<Message> messages = Formats.write(
                "canal", Change.ofDdl(TABLE, statement, ORIGIN, 1), Change.ofDdl(asking, statement, ORIGIN, 1));

        assertThat(messages).hasSize(1);
        Change back = Formats.read("canal", messages.get(0)).get(0);
        assertThat(back.table().qualifiedName()).isEqualTo("d.t");
        assertThat(back.schemaChange())
                .usingRecursiveComparison()
                .ignoringFields("renamedTo.rule")
                .isEqualTo(statement);
    }

    @Test
    void maxwell() {
        assertThat(texts("maxwell", UPDATE))
                .containsExactly(
                        "{'database':'d','table':'t','pk.id':4} {'database':'d','table':'t','type':'update','ts':2,"
                                + "'gtid':'u:7','primary_key_columns':['Id'],'data':{'Id':4,'n':'x'},'old':{'n':null}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"***", "", "{", "1 2", "1,2"})
    void maxwellQuotesADocumentThatIsNoJson(String text) {
        assertThat(texts("maxwell", EveryType.change(Operation.INSERT, null, EveryType.row("document", text)))
                        .get(0))
                .contains("'document':'" + text + "',");
    }

    @Test
    void plainJson() {
        assertThat(texts("plain-json", UPDATE))
                .containsExactly("null {'before':{'Id':'4'},'after':{'Id':'4','n':'x'}}");
        assertThat(Formats.values(Formats.read(
                                "plain-json",
                                Formats.write("plain-json", UPDATE).get(0))
                        .get(0)
                        .before()))
                .containsEntry("n", null);
    }

    @Test
    void unknownOptionsAndValuesAreRefused() {
        assertThat(new CanalPlugin().validate(Options.of(Map.of("zerodates", "Nullify", "enums", "${env:E}"))))
                .isEmpty();
        assertThat(new CanalPlugin().validate(Options.of(Map.of("schema", "true", "binary", "hex"))))
                .extracting(Finding::cure)
                .containsExactly("Use one of: binary, enums, zeroDates.", "Use base64 or iso-8859-1.");
    }

    private static List<String> texts(String format, Change change) {
        return Formats.write(format, change).stream()
                .map(message -> text(message.key()) + " " + text(message.value()))
                .toList();
    }

    private static String text(byte[] bytes) {
        return bytes == null ? "null" : new String(bytes, UTF_8).replace('"', '\'');
    }
}
