package io.duckula.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the scripts in {@code cases/} and judges {@code tail} against the server. A script may begin with
 * {@code -- expect: stop WORD} or {@code -- expect: warn WORD}, and with {@code -- needs: mysql8}.
 */
class CaptureCasesIT {
    private static final Path CASES = Path.of("src/test/resources/cases");
    private static final Pattern EXPECTATION = Pattern.compile("(?m)^-- expect: (stop|warn) (\\S+)");
    private static final Pattern SAMPLE = Pattern.compile("(01|04|08|11|16|19|26|27|31|34)-.*");

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> everyCaseLiveAndFromItsFile() throws IOException {
        // From 9.6 on MySQL logs what a cascade does, where the case for cascades expects it not to.
        MysqlServer mysql = MysqlServer.builder()
                .option("--loose-innodb-native-foreign-keys=ON")
                .start();
        return casesFor(mysql).stream()
                .map(script ->
                        DynamicTest.dynamicTest(script.getFileName().toString(), () -> judge(mysql, script, true)))
                .onClose(mysql::close);
    }

    @ParameterizedTest
    @CsvSource({"5.7, false", "mariadb, true"})
    void aSampleOnTheOtherServers(String build, boolean gtid) throws IOException {
        assumeTrue(System.getProperty("duckula.mysql", "").isEmpty(), "one server was chosen");
        try (MysqlServer mysql =
                MysqlServer.builder(MysqlBuild.ofLabel(build)).gtid(gtid).start()) {
            for (Path script : casesFor(mysql)) {
                if (SAMPLE.matcher(script.getFileName().toString()).matches()) {
                    judge(mysql, script, false);
                }
            }
        }
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"5.7", "8.0", "9"})
    void aSampleOnTheRemainingServers(String build) throws IOException {
        aSampleOnTheOtherServers(build, true);
    }

    private static List<Path> casesFor(MysqlServer mysql) throws IOException {
        boolean hasTags = mysql.build().isMysql8OrLater() && mysql.build() != MysqlBuild.MYSQL_8_0 && mysql.gtid();
        List<Path> scripts = new ArrayList<>();
        try (Stream<Path> all = Files.list(CASES)) {
            for (Path script : all.sorted().toList()) {
                String sql = Files.readString(script);
                if ((mysql.build().isMysql8OrLater() || !sql.contains("-- needs: mysql8"))
                        && (hasTags || !sql.contains("AUTOMATIC:"))) {
                    scripts.add(script);
                }
            }
        }
        return scripts;
    }

    private void judge(MysqlServer mysql, Path script, boolean alsoFromFile) throws IOException {
        String start = Tails.rotate(mysql);
        String database = Tails.newDatabase(mysql);
        mysql.runScript(database, Files.readAllBytes(script));
        Matcher expected = EXPECTATION.matcher(Files.readString(script));
        boolean remarked = expected.find();
        try (Duckula duckula =
                new Duckula(folder).env("TZ", "America/St_Johns").javaOption("-Dfile.encoding=ISO-8859-1")) {
            Duckula.Result live = Tails.live(duckula, mysql, database, "--from", start);

            assertThat(live.exitCode())
                    .as("%s: %s", script, live.stderr())
                    .isEqualTo(remarked && expected.group(1).equals("stop") ? 1 : 0);
            assertThat(live.stderr().toLowerCase(Locale.ROOT))
                    .contains(remarked ? expected.group(2) : "")
                    .doesNotContain("\tat ");
            FoldedTables.exactly(live.lines()).assertEqualTo(mysql, database);
            if (alsoFromFile) {
                Duckula.Result file = Tails.run(
                        duckula, database, "--files", Tails.fileOf(mysql, start).toString());
                assertThat(file.exitCode()).as(file.stderr()).isEqualTo(live.exitCode());
                assertThat(file.stdout().equals(live.stdout()))
                        .as("the file gives the same lines")
                        .isTrue();
            }
        }
    }
}
