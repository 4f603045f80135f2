package io.duckula.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Messages in the shapes that canal, Debezium and Maxwell write. Backticks stand for double quotes. */
class OtherToolsTest {
    private static final String SOURCE = "`source`:{`db`:`d`,`table`:`t`,`ts_ms`:2000,`gtid`:null}";

    @Test
    void canalHasSeveralRowsAndItsOwnValueForms() {
        List<Event> events = read(EventReader.canal(), null, """
                {`data`:[{`id`:`1`,`e`:`2`,`s`:`5`,`b`:`ÿ\\u0000`},{`id`:`2`,`e`:`0`,`s`:`0`,`b`:null}],`database`:`d`,
                `es`:2000,`id`:9,`isDdl`:false,`mysqlType`:{`id`:`INT(10) UNSIGNED`,`e`:`enum('unsigned','b,''c')`,
                `s`:`set('x','y','z')`,`b`:`mediumblob`},`old`:[{`b`:null},{`e`:`1`}],`pkNames`:[`id`],`sql`:``,
                `table`:`t`,`ts`:2001,`type`:`UPDATE`}""");

        assertThat(describe(events))
                .containsExactly(
                        "UPDATE d.t[id] {id=1, e=b,'c, s=x,z, b=null} {id=1, e=b,'c, s=x,z, b=/wA=}",
                        "UPDATE d.t[id] {id=2, e=unsigned, s=, b=null} {id=2, e=, s=, b=null}");
        assertThat(events.get(0).table().columns())
                .extracting(EventColumn::unsigned)
                .containsExactly(true, false, false, false);
    }

    @ParameterizedTest
    @CsvSource({"ERASE,t,DROP", "CINDEX,t,ALTER", "RENAME,t,RENAME", "QUERY,t,", "CREATE,'',"})
    void canalsDdl(String type, String table, Ddl.Kind kind) {
        String message = "{`data`:null,`database`:`d`,`table`:`%s`,`es`:1,`isDdl`:true,`sql`:`s`,`type`:`%s`}";

        assertThat(read(EventReader.canal(), null, message.formatted(table, type)))
                .extracting(event -> event.ddl().kind())
                .isEqualTo(kind == null ? List.of() : List.of(kind));
    }

    @Test
    void aMessageCannotClaimMoreCellsThanMemoryHolds() {
        String wide = IntStream.range(0, 5000).mapToObj(i -> "`" + i + "`:null").collect(Collectors.joining(","));
        String message =
                "{`type`:`INSERT`,`es`:1,`database`:`d`,`table`:`t`,`data`:[{" + wide + "}" + ",{}".repeat(5000) + "]}";

        assertThatThrownBy(() -> read(EventReader.canal(), null, message))
                .isInstanceOf(MalformedMessageException.class)
                .hasMessageContaining("5001 rows of 5000 columns");
    }

    @Test
    void maxwellNamesTheKeyInTheRecordKeyAndNestsDocuments() {
        List<Event> events = read(EventReader.maxwell(), "{`database`:`d`,`table`:`t`,`pk.id`:1}", """
                {`database`:`d`,`table`:`t`,`type`:`update`,`ts`:2,`xid`:7,`commit`:true,
                `data`:{`ID`:1,`price`:1.50,`doc`: {`a`:[1]}},`old`:{`price`:null}}""");

        assertThat(describe(events))
                .containsExactly(
                        "UPDATE d.t[ID] {ID=1, price=null, doc={\"a\":[1]}} {ID=1, price=1.50, doc={\"a\":[1]}}");
        assertThat(events.get(0).commitTime()).isEqualTo(Instant.ofEpochSecond(2));
    }

    @Test
    void maxwellsBootstrapAndDdl() {
        String message = "{`database`:`d`,`table`:`t`,`ts`:2,`type`:`%s`,%s}";
        Stream<String> messages = Stream.of(
                message.formatted("bootstrap-start", "`data`:{}"),
                message.formatted("bootstrap-insert", "`data`:{`a`:1}"),
                message.formatted("bootstrap-complete", "`data`:{}"),
                message.formatted("database-create", "`sql`:`s`"),
                message.formatted(
                        "table-alter", "`old`:{`database`:`d`,`table`:`t`},`def`:{`database`:`d`,`table`:`u`}"),
                message.formatted("table-drop", "`sql`:`s`"));

        assertThat(describe(messages.flatMap(text -> read(EventReader.maxwell(), null, text).stream())
                        .toList()))
                .containsExactly("READ d.t[] null {a=1}", "RENAME d.t[]", "DROP d.t[]");
    }

    @Test
    void debeziumsSchemaTellsTheEncodings() {
        List<Event> events = read(
                EventReader.debezium(),
                "{`schema`:{`type`:`struct`},`payload`:{`id`:1,`__dbz__physicalTableIdentifier`:`x`}}",
                """
                {`schema`:{`type`:`struct`,`fields`:[{`field`:`after`,`fields`:[{`field`:`id`,`type`:`int32`},
                {`field`:`on`,`type`:`boolean`},{`field`:`day`,`type`:`int32`,`name`:`io.debezium.time.Date`},
                {`field`:`sum`,`type`:`bytes`,`name`:`org.apache.kafka.connect.data.Decimal`,`parameters`:{`scale`:`2`}},
                {`field`:`at`,`type`:`int64`,`name`:`io.debezium.time.Timestamp`},
                {`field`:`ts`,`type`:`string`,`name`:`io.debezium.time.ZonedTimestamp`}]}]},
                `payload`:{`op`:`r`,%s,`before`:null,
                `after`:{`id`:1,`on`:true,`day`:19753,`sum`:`BOI=`,`at`:-100,`ts`:`2024-01-31T10:20:30+08:00`}}}""".formatted(SOURCE));

        assertThat(describe(events))
                .containsExactly("READ d.t[id] null {id=1, on=1, day=2024-01-31, sum=12.50, at=1969-12-31 23:59:59.900,"
                        + " ts=2024-01-31 02:20:30}");
    }

    @Test
    void debeziumsTombstonesMarkersAndDdl() {
        Stream<String> messages = Stream.of(
                null,
                "null",
                "{`schema`:null,`payload`:null}",
                "{`ts_ms`:1}",
                "{`status`:`BEGIN`,`id`:`x`,`event_count`:null}",
                "{`op`:`t`," + SOURCE + "}",
                "{`ddl`:`SET a=1`,`tableChanges`:[]," + SOURCE + "}",
                "{`ddl`:`s`,`tableChanges`:[{`type`:`DROP`,`id`:`\\`e\\`.\\`u\\``}]," + SOURCE + "}");

        assertThat(describe(messages.flatMap(text -> read(EventReader.debezium(), null, text).stream())
                        .toList()))
                .containsExactly("TRUNCATE d.t[]", "DROP e.u[]");
    }

    @Test
    void plainJsonNeedsTheRecordKey() {
        String message = "{`before`:{`id`:`1`}}";

        assertThat(describe(read(EventReader.plainJson(), "a|b|d|t", message)))
                .containsExactly("DELETE d.t[] {id=1} null");
        assertThatThrownBy(() -> read(EventReader.plainJson(), "d|t", message)).hasMessageContaining("record key");
    }

    private static List<Event> read(EventReader reader, String key, String value) {
        return reader.read(bytes(key), bytes(value));
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.replace('`', '"').getBytes(UTF_8);
    }

    private static Stream<String> describe(List<Event> events) {
        return events.stream().map(event -> {
            String table = event.table().database() + "." + event.table().name()
                    + event.table().key();
            return event.ddl() == null
                    ? event.operation() + " " + table + " " + event.before() + " " + event.after()
                    : event.ddl().kind() + " " + table;
        });
    }
}
