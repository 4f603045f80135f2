package io.duckula.plugin.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;

class WallClocksTest {
    private static final String SAMPLE = "2024-02-29 23:50:07.123456789";

    @Property(seed = "1", tries = 2000)
    void textReadsAsTheJdkReadsIt(
            @ForAll @IntRange(min = 9, max = 29) int length,
            @ForAll @IntRange(max = 28) int place,
            @ForAll @Chars({'0', '1', '3', '4', '6', '9', ' ', '-', 'T'}) char slip) {
        StringBuilder edited = new StringBuilder(SAMPLE);
        edited.setCharAt(place, slip);
        String text = edited.substring(0, length);

        assertThat(attempt(() -> WallClocks.parse(text)))
                .isEqualTo(attempt(() -> text.contains(" ")
                        ? LocalDateTime.parse(text.replace(' ', 'T'))
                        : LocalDate.parse(text).atStartOfDay()));
    }

    private static Optional<LocalDateTime> attempt(Supplier<LocalDateTime> parse) {
        try {
            return Optional.of(parse.get());
        } catch (DateTimeException refused) {
            return Optional.empty();
        }
    }
}
