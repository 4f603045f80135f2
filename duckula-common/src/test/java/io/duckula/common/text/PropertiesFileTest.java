package io.duckula.common.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PropertiesFileTest {
    private static final List<String> KEYS = List.of("app.rootPath", "app.password");
    private static final Charset GBK = Charset.forName("GBK");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app.rootPath=/订单",
                "\ufeff  APP.ROOT_PATH : /订单 \t\r\n",
                "app.rootPath\u00a0=\u00a0'/订单'",
                "\u3000\n\u3000app.rootPath=\"/订单\"",
                "# a comment \\\napp.rootPath=/\\\n  订单",
                "app.rootPath=\napp.rootpath=/订单\napp.rootPath=/订单",
                "old.key=1\rapp.rootPath=/\\u8ba2单"
            })
    void readsAValueHoweverItWasSaved(String text) throws IOException {
        assertThat(read(text).get("app.rootPath")).isEqualTo("/订单");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '^',
            value = {"0123|0123", "no|no", "1e3|1e3", "~|~", "'#a#b'|#a#b", "a#b|a#b", "' a #b '|^ a #b ^"})
    void keepsAPasswordAsItsText(String written, String password) throws IOException {
        assertThat(read("app.password=" + written).get("app.password")).isEqualTo(password);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            app.rootPth=/b          | Did you mean 'app.rootPath'?
            password=hunter2        | Did you mean 'app.password'?
            hunter2                 | without a value
            APP.ROOTPATH=/b         | another value on line 2
            app.password=hunter2 #x | straight quotes
            app.password=“hunter2”  | straight quotes
            app.password=#hunter2   | straight quotes
            app.password='hunter2' # note | a line of its own
            app.password='hunter2'#note | a line of its own
            app.rootPath=/a # note  | a line of its own
            app.password＝hunter2    | ASCII =
            app.password ： hunter2  | ASCII =
            app.password=hunter2\\u | backslash
            """)
    void refusesALineWithoutShowingItsValue(String line, String message) {
        assertThatThrownBy(() -> read("# settings\napp.rootPath=/a\n" + line))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("a.properties:3: ", message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pwd＝hunter2", "pwd ：hunter2", "\u3000 pwd=hunter2"})
    void refusesALineOfTheOriginalThatWouldLeaveItsKeyUnset(String line) throws IOException {
        Path file = Files.writeString(folder.resolve("a.properties"), "a=1\n" + line);

        assertThatThrownBy(() -> PropertiesFile.readOriginal(file))
                .hasMessageContainingAll("a.properties:2: ", "ASCII =")
                .hasMessageNotContaining("hunter2");
    }

    @Property(seed = "1", tries = 200)
    void namesTheLineOnWhichAnEntryStarts(@ForAll("parts") List<String> before, @ForAll("parts") List<String> after) {
        String start = String.join("", before);
        PropertiesFile file = PropertiesFile.parse("f", start + "wrong=\\\n  a\n" + String.join("", after));

        assertThatThrownBy(() -> file.only(KEYS))
                .hasMessageStartingWith("f:" + (start.lines().count() + 1) + ": The key 'wrong'");
    }

    @Provide
    Arbitrary<List<String>> parts() {
        return Arbitraries.of(
                        "\n",
                        " \r\n",
                        "# wrong=1\\\n",
                        "! a\r",
                        "app.password=a\n",
                        "app.password=\\\r\nwrong=1\n",
                        "app.password=\\\\\n")
                .list()
                .ofMaxSize(8);
    }

    @Test
    void readsTheOriginalsFileWithChineseNotesInGbk() throws IOException {
        String text = "#配置：开发\r\n\u3000\r\n\u3000# 注释\r\n=====\r\n说明：无\r\nunused=订单\r\npwd=a\r\n";

        for (Charset charset : List.of(GBK, StandardCharsets.UTF_8, StandardCharsets.UTF_16)) {
            Path file = Files.writeString(folder.resolve("a.properties"), text, charset);
            assertThat(PropertiesFile.readOriginal(file).get("pwd")).isEqualTo("a");
        }
    }

    @Test
    void refusesGbkOnlyInAValueThatIsUsed() throws IOException {
        Path file = Files.writeString(folder.resolve("a.properties"), "# 配置\na=1\nb=订单\n", GBK);

        assertThat(PropertiesFile.readOriginal(file).get("a")).isEqualTo("1");
        assertThatThrownBy(() -> PropertiesFile.readOriginal(file).get("b"))
                .hasMessageContainingAll(":3: ", "Save the file as UTF-8");
    }

    @Test
    void readsTheOriginalsFilesAsItDid() throws IOException {
        Path file = Files.writeString(folder.resolve("a.properties"), "pwd=first\npwd=a #b\nPWD=other\n");

        assertThat(PropertiesFile.readOriginal(file).get("pwd")).isEqualTo("a #b");
    }

    private PropertiesFile read(String text) throws IOException {
        return PropertiesFile.read(Files.writeString(folder.resolve("a.properties"), text))
                .only(KEYS, "old.key");
    }
}
