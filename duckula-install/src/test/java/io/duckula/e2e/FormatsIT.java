package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.client.Event;
import io.duckula.client.EventReader;
import io.duckula.client.EventRow;
import io.duckula.common.plugin.Plugins;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.sandbox.MysqlServer;
import io.duckula.sandbox.testing.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The formats as they are packaged, each with only its own jars. */
class FormatsIT {
    private static final Pattern VALUE_CASES = Pattern.compile("(0[1-9]|1[0-4])-.*");

    @TempDir
    Path folder;

    @Test
    void otherToolsFormatsCarryAServersValuesAsJsonDoes() throws IOException {
        MysqlServer mysql = SharedServers.mysql();
        String start = mysql.position();
        StringJoiner databases = new StringJoiner("|");
        try (Stream<Path> scripts = Files.list(Path.of("src/test/resources/cases"))) {
            for (Path script : scripts.sorted().toList()) {
                if (VALUE_CASES.matcher(script.getFileName().toString()).matches()
                        && (mysql.build().isMysql8OrLater()
                                || !Files.readString(script).contains("-- needs: mysql8"))) {
                    String database = Tails.newDatabase(mysql);
                    mysql.runScript(database, Files.readAllBytes(script));
                    databases.add(database);
                }
            }
        }
        try (Duckula duckula = new Duckula(folder)) {
            Function<String, List<String>> tail =
                    format -> Tails.live(duckula, mysql, databases.toString(), "--from", start, "--format", format)
                            .assertSuccess()
                            .lines();
            List<String> expected = cells(EventReader.json(), tail.apply("json"));

            assertThat(expected).hasSizeGreaterThan(500);
            assertThat(cells(EventReader.debezium(), tail.apply("debezium"))).containsExactlyElementsOf(expected);
            assertThat(cells(EventReader.canal(), tail.apply("canal"))).containsExactlyElementsOf(expected);
            assertThat(cells(EventReader.maxwell(), tail.apply("maxwell"))).containsExactlyElementsOf(expected);
        }
    }

    private static List<String> cells(EventReader reader, List<String> lines) {
        return lines.stream()
                .flatMap(line -> reader.read(line.getBytes(UTF_8)).stream())
                .filter(event -> event.operation() != Event.Operation.DDL)
                .flatMap(event -> Stream.concat(cells(event, event.before()), cells(event, event.after())))
                .toList();
    }

    /** Leading zeros are dropped, as a JSON number has none. NULL prints as the JSON null does, as in maxwell. */
    private static Stream<String> cells(Event event, EventRow row) {
        return Stream.ofNullable(row)
                .flatMap(image -> image.values().entrySet().stream())
                .map(cell -> event.operation() + " " + event.table().name() + "." + cell.getKey() + "="
                        + String.valueOf(cell.getValue()).replaceFirst("^0+(?=\\d)", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"duckula3", "protobuf2", "thrift"})
    void binaryFormatsWriteAndRead(String format) {
        Table table = Table.builder("d", "t")
                .columns(List.of(Column.builder("a", ColumnType.TEXT).build()))
                .build();
        Serializer serializer = Plugins.load(List.of(Duckula.HOME.resolve("plugins")))
                .serializer(format)
                .create(Options.of(Map.of()), null);
        List<Change> changes = new ArrayList<>();

        serializer.write(
                Change.of(Operation.INSERT, null, Row.of(table, "张"), Origin.of(0, "", ""), 1),
                message -> serializer.read(message, changes::add));

        assertThat(changes).extracting(change -> change.row().text(0)).containsExactly("张");
    }
}
