package io.duckula.common.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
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
                "app.rootPath＝“/订单”",
                "app.rootPath\u00a0=\u00a0'/订单'  # note",
                "app.rootPath=/订单 # 注释",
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
            value = {"0123|0123", "no|no", "1e3|1e3", "~|~", "#a#b|#a#b", "' a #b ' # note|^ a #b ^"})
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
            app.password=hunter2\\u | backslash
            """)
    void refusesALineWithoutShowingItsValue(String line, String message) {
        assertThatThrownBy(() -> read("# settings\napp.rootPath=/a\n" + line))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("a.properties:3: ", message)
                .hasMessageNotContaining("hunter2");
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
                .only(KEYS, Pattern.compile("old\\..*"));
    }
}
