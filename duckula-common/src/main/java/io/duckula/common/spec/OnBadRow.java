package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job does with a row that can never be delivered as it is. */
public enum OnBadRow {
    STOP,
    DEAD_LETTER;

    /** Reads the member {@code onBadRow}; null if it is absent. */
    static @Nullable OnBadRow read(FieldReader job) {
        return job.optional("onBadRow", text -> switch (UserInput.fold(text)) {
            case "stop" -> STOP;
            case "deadletter" -> DEAD_LETTER;
            default ->
                throw new InvalidInputException(
                        "The onBadRow " + UserInput.quote(text) + " is unknown.",
                        UserInput.suggest(text, List.of("stop", "deadLetter")));
        });
    }
}
