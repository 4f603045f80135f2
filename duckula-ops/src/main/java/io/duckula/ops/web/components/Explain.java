package io.duckula.ops.web.components;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.ops.web.base.ConsolePart;
import io.duckula.ops.web.editing.Explanation;
import org.apache.tapestry5.MarkupWriter;
import org.apache.tapestry5.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * Shows a message of duckula's. A command in it becomes a link to the button that does the same. In Chinese, the cause and the cure
 * of its code come first, and the message follows with the details.
 */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class Explain extends ConsolePart {
    @Parameter(required = true)
    private String text;

    /** The job that the message is about. */
    @Parameter
    private @Nullable SpecKey job;

    /** For a text that does not begin with its code. */
    @Parameter
    private @Nullable String code;

    void beginRender(MarkupWriter writer) {
        Explanation explanation = Explanation.of(text, job);
        String key = "code." + (code != null ? code : explanation.code());
        boolean translated = messages().contains(key);
        if (translated) {
            writer.element("span", "class", "summary");
            write(Explanation.of(messages().get(key), job), writer);
            writer.end();
        }
        writer.element("span", "class", translated ? "original" : null, "lang", translated ? "en" : null);
        write(explanation, writer);
        writer.end();
    }

    private void write(Explanation explanation, MarkupWriter writer) {
        for (Explanation.Part part : explanation.parts()) {
            if (part instanceof Explanation.Words words) {
                writer.write(words.text());
            } else if (part instanceof Explanation.Literal literal) {
                writer.element("code").text(literal.text());
                writer.end();
            } else if (part instanceof Explanation.Button button) {
                String label = messages().contains("button." + button.action())
                        ? button.action()
                        : button.action().replaceFirst("-[a-z]+$", "");
                writer.element("a", "href", addressOf(button))
                        .text(messages().get("button." + label)
                                + (button.subject().equals(job)
                                        ? ""
                                        : " " + button.subject().id()));
                writer.end();
            }
        }
    }

    private String addressOf(Explanation.Button button) {
        return switch (button.subject().kind()) {
            case SERVER -> listLink(Kind.SERVER);
            case INDEX -> link("LiveIndex", button.subject().id()).toURI();
            default -> jobLink(button.subject()) + (button.tab().isEmpty() ? "" : "?tab=" + button.tab());
        };
    }
}
