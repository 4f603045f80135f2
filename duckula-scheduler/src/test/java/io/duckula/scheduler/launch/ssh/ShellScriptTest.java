package io.duckula.scheduler.launch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ShellScriptTest {
    private static final String SHOW = "show() { for word; do printf '%s\\0' \"$word\"; done; }";

    @Provide
    Arbitrary<String> word() {
        Arbitrary<String> special = Arbitraries.of(
                "'",
                "\"",
                "\\",
                "'\\''",
                "\n",
                "\r",
                "\t",
                " ",
                "$HOME",
                "$(echo x)",
                "`echo x`",
                "*",
                "~",
                "#",
                ";",
                "&",
                "|",
                "}",
                "!",
                "-n",
                "%s",
                "\u0001",
                "\u0081",
                "订单",
                "😀");
        return Arbitraries.oneOf(
                        special,
                        Arbitraries.strings().withCharRange('\u0001', '\u07ff').ofMaxLength(3))
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<List<String>> words() {
        return word().list().ofMaxSize(10);
    }

    @Property(seed = "1", tries = 200)
    void theShellReceivesEachArgumentAsItIs(@ForAll("words") List<String> words) throws IOException {
        assertThat(sh(new ShellScript(SHOW).call("show", words).bytes()))
                .isEqualTo(words.stream().map(word -> word + "\0").collect(Collectors.joining()));
    }

    @Property(seed = "2", tries = 100)
    void aProgramReceivesEachVariableAsItIs(@ForAll("word") String value) throws IOException {
        ShellScript script = new ShellScript("")
                .variables(Map.of("SECRET", value))
                .call("export_variables")
                .call("printenv", "SECRET");

        assertThat(sh(script.bytes())).isEqualTo(value + "\n");
    }

    @Test
    void aScriptThatIsCutShortDoesNothing() throws IOException {
        byte[] whole = new ShellScript(SHOW).call("show", "a").call("show", "b").bytes();

        assertThat(sh(Arrays.copyOf(whole, new String(whole, UTF_8).indexOf("show 'b'"))))
                .isEmpty();
    }

    @Test
    void refusesWhatAShellCannotCarry() {
        assertThatThrownBy(() -> new ShellScript("").call("show", "a\0b")).isInstanceOf(FatalException.class);
        assertThatThrownBy(() -> new ShellScript("").variables(Map.of("a-b", "hidden")))
                .hasMessageContaining("a-b")
                .hasMessageNotContaining("hidden");
    }

    private static String sh(byte[] script) throws IOException {
        Process shell = new ProcessBuilder("sh", "-s").start();
        try (OutputStream input = shell.getOutputStream()) {
            input.write(script);
        }
        return new String(shell.getInputStream().readAllBytes(), UTF_8);
    }
}
