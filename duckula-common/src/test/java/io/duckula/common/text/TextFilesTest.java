package io.duckula.common.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsUtf8AndMarkedUtf16WithAnyLineEnd(String charset) {
        for (String mark : charset.equals("UTF-8") ? List.of("", "\ufeff") : List.of("\ufeff")) {
            assertThat(read((mark + "id: 订单😀\r\na\rb\n").getBytes(Charset.forName(charset))))
                    .isEqualTo("id: 订单😀\na\nb\n");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "GBK, 2",
        "ISO-8859-1, 2",
        "UTF-16LE, 1",
        "UTF-16BE, 1",
        "UTF-32LE, 1",
        "UTF-32BE, 1",
        "X-UTF-32LE-BOM, 1",
        "X-UTF-32BE-BOM, 1"
    })
    void refusesOtherEncodingsNamingTheLine(String charset, int line) {
        assertThatThrownBy(() -> read("kind: task\nid: 订单é\n".getBytes(Charset.forName(charset))))
                .hasMessageContainingAll("in.yaml:" + line + ":", "Save the file as UTF-8");
    }

    @Test
    void refusesAStrayNulAndUtf16ThatIsCutShort() {
        byte[] wide = "a\nb\nc".getBytes(StandardCharsets.UTF_16);

        assertThatThrownBy(() -> read("a\nb\0".getBytes(StandardCharsets.UTF_8)))
                .hasMessageContainingAll("in.yaml:2:", "NUL");
        assertThatThrownBy(() -> read(Arrays.copyOf(wide, wide.length - 1)))
                .hasMessageContainingAll("in.yaml:3:", "not UTF-16BE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "ab", "abc"})
    void readsATextThatIsShorterThanAMark(String text) {
        assertThat(read(text.getBytes(StandardCharsets.UTF_8))).isEqualTo(text);
        assertThat(read(("\ufeff" + text).getBytes(StandardCharsets.UTF_16LE))).isEqualTo(text);
    }

    @Test
    void refusesWhatIsTooLargeOrMissing(@TempDir Path folder) {
        assertThatThrownBy(() -> read(new byte[TextFiles.MAX_BYTES + 1])).hasMessageContaining("larger than 2 MiB");
        assertThatThrownBy(() -> TextFiles.read(folder.resolve("none"))).hasMessageContaining("no such file");
        assertThatThrownBy(() -> TextFiles.read(folder)).isInstanceOf(InvalidInputException.class);
    }

    private static String read(byte[] bytes) {
        return TextFiles.read(new ByteArrayInputStream(bytes), "in.yaml");
    }
}
