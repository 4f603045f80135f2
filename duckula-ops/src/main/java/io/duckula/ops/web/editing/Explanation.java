package io.duckula.ops.web.editing;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A message of duckula's, taken apart for a page.
 *
 * @param code the one in brackets at its start, without any table's name; empty if it has none
 */
public record Explanation(String code, List<Part> parts) {
    private static final Pattern CODE = Pattern.compile("\\[([a-z][a-z0-9-]*)[]:]");
    private static final Pattern QUOTED = Pattern.compile("`([^`\\n]+)`(?![^\\s.,;:)，。])");
    private static final Pattern COMMAND = Pattern.compile(
            "duckula (?<name>server init|server drain|server undrain|[a-z-]+)(?: (?<kind>task|consumer|dump|offline|KIND))?(?: (?<id>[^\\s-]\\S*))?(?<option> --repair| --replay)?");

    /** A stretch of the message. */
    public sealed interface Part {}

    /** Ordinary words. */
    public record Words(String text) implements Part {}

    /** What stood in backticks. */
    public record Literal(String text) implements Part {}

    /**
     * A command that has a button.
     *
     * @param action its name, with any option after it, as in {@code verify-repair}
     * @param tab that of the job's page which has the button; empty for the page itself
     */
    public record Button(String action, SpecKey subject, String tab) implements Part {}

    /** {@code job} is the one that the message is about, for which {@code ID} stands in it. */
    public static Explanation of(String message, @Nullable SpecKey job) {
        List<Part> parts = new ArrayList<>();
        Matcher quoted = QUOTED.matcher(message);
        int end = 0;
        while (quoted.find()) {
            // The backticks of a rule stand in the middle of a word.
            if (quoted.start() == 0 || " (\n".indexOf(message.charAt(quoted.start() - 1)) >= 0) {
                parts.add(new Words(message.substring(end, quoted.start())));
                parts.add(partOf(quoted.group(1), job));
                end = quoted.end();
            }
        }
        parts.add(new Words(message.substring(end)));
        Matcher code = CODE.matcher(message);
        return new Explanation(code.lookingAt() ? code.group(1) : "", parts);
    }

    private static Part partOf(String quoted, @Nullable SpecKey job) {
        String text = job == null || !quoted.startsWith("duckula ")
                ? quoted
                : quoted.replace(" KIND", " " + job.kind())
                        .replaceAll(" (?:TASK_)?ID\\b", Matcher.quoteReplacement(" " + job.id()));
        Matcher command = COMMAND.matcher(text);
        try {
            Button button = command.matches() ? button(command, job) : null;
            return button != null ? button : new Literal(text);
        } catch (InvalidInputException namesNoSpec) {
            return new Literal(text);
        }
    }

    private static @Nullable Button button(Matcher command, @Nullable SpecKey job) {
        String name = command.group("name");
        String action = (name + Objects.toString(command.group("option"), "")).replaceAll("[ -]+", "-");
        String id = command.group("id");
        if (id != null && id.matches("[A-Z_]+")) {
            return null;
        }
        Kind usual = name.startsWith("server")
                ? Kind.SERVER
                : name.equals("reindex") ? Kind.INDEX : name.equals("verify") ? Kind.DUMP : Kind.TASK;
        Kind kind = command.group("kind") != null
                ? Kind.parse(command.group("kind"))
                : job != null && job.id().equals(id) && usual.isJob() ? job.kind() : usual;
        SpecKey subject = id != null ? new SpecKey(kind, id) : usual.isJob() ? job : null;
        String tab = switch (name) {
            case "resync", "verify", "requests" -> "verify";
            case "dead-letters" -> "letters";
            case "logs" -> "log";
            case "start", "stop", "restart", "reindex", "server init", "server drain", "server undrain" -> "";
            default -> null;
        };
        return subject == null || tab == null ? null : new Button(action, subject, tab);
    }
}
