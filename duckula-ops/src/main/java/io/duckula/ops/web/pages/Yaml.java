package io.duckula.ops.web.pages;

import static java.util.Objects.requireNonNull;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.Apply;
import io.duckula.engine.RefusedException;
import io.duckula.engine.SpecChange;
import io.duckula.ops.form.EditConflictException;
import io.duckula.ops.form.YamlEditor;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.Notice;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Place;
import java.util.List;
import java.util.stream.Stream;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** Specs as YAML, out and in. Its context names what is shown at first: nothing, {@code all}, a kind, or a kind and an id. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class Yaml extends Editing {

    @Property(write = false)
    String text;

    @Property(write = false)
    YamlEditor.@Nullable Preview preview;

    @Property(write = false)
    List<Notice> findings;

    void onActivate(EventContext context) {
        try {
            text = request().getMethod().equals("POST") ? input("yaml") : YamlEditor.export(asked(context.toStrings()));
        } catch (InvalidInputException e) {
            throw new NotFoundException();
        }
    }

    private List<SpecDocument> asked(String[] context) {
        if (context.length == 0) {
            return List.of();
        }
        if ("all".equals(context[0])) {
            return List.copyOf(services().specs().snapshot().documents().values());
        }
        Kind kind = Kind.parse(String.valueOf(context[0]));
        return context.length == 1
                ? engine().list(kind)
                : List.of(engine().get(new SpecKey(kind, String.valueOf(context[1]))));
    }

    Object onCheck() {
        leaveNoAuditEntry();
        try {
            preview = yaml().preview(text);
            findings = placed(preview.result().warnings());
            return again();
        } catch (DuckulaException e) {
            return refuse(e);
        }
    }

    Object onApply() {
        try {
            Apply.Result result = yaml().apply(text, input("receipt"));
            List<SpecKey> changed =
                    changed(result).stream().map(SpecChange::key).toList();
            audit("applied " + changed);
            tell(Notice.ok(messages().format("applied", changed.size())));
            findings = placed(result.warnings());
            // What was typed may hold passwords, which are better off the screen.
            text = YamlEditor.export(result.changes().stream()
                    .flatMap(change -> Stream.ofNullable(services().specs().find(change.key())))
                    .toList());
            return again();
        } catch (EditConflictException e) {
            tell(new Notice("warning", messages().get("outdated"), ""));
            return onCheck();
        } catch (DuckulaException e) {
            audit("did not apply YAML");
            return refuse(e);
        }
    }

    private Object refuse(DuckulaException failure) {
        findings = failure instanceof RefusedException refusal ? placed(refusal.errors()) : List.of(Notice.of(failure));
        return refused();
    }

    private List<Notice> placed(List<Finding> found) {
        return notices(found.stream()
                .map(finding -> finding.place().line() == 0
                                || !finding.place().file().equals(YamlEditor.NAME)
                        ? finding
                        : finding.at(Place.NONE)
                                .prefixed(messages()
                                                .format("line", finding.place().line()) + " "
                                        + finding.place().withoutLine()))
                .toList());
    }

    public List<SpecChange> getChanges() {
        return preview == null ? List.of() : changed(preview.result());
    }

    public String getUnchanged() {
        return messages()
                .format(
                        "unchanged",
                        requireNonNull(preview).result().changes().size()
                                - getChanges().size());
    }

    private static List<SpecChange> changed(Apply.Result result) {
        return result.changes().stream()
                .filter(change -> change.effect() != SpecChange.Effect.UNCHANGED)
                .toList();
    }

    private YamlEditor yaml() {
        return new YamlEditor(engine());
    }
}
