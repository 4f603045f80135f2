package io.duckula.common.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEveryUnicodeEncodingAndLineEnd(String charset) {
        for (String mark : List.of("", "\ufeff")) {
            assertThat(read((mark + "id: 订单😀\r\na\rb\n").getBytes(Charset.forName(charset))))
                    .isEqualTo("id: 订单😀\na\nb\n");
        }
    }

    @Test
    void refusesOtherEncodingsNamingTheLine() {
        assertThatThrownBy(() -> read("kind: task\nid: 订单\n".getBytes(Charset.forName("GBK"))))
                .hasMessageContainingAll("in.yaml:2:", "Save the file as UTF-8");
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
