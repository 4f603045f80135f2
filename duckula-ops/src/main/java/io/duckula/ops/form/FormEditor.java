package io.duckula.ops.form;

import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.engine.Apply;
import io.duckula.engine.Engine;
import io.duckula.engine.Preview;
import io.duckula.engine.RefusedException;
import io.duckula.engine.SpecChange;
import io.duckula.engine.SpecText;
import io.duckula.ops.catalog.DraftCheck;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves and tries out forms, through the same operations as the command line. What is refused is noted in the form. */
public record FormEditor(Engine engine) {

    /** Takes the place of a faulty id, so that the other inputs are judged in the same go. */
    private static final String STAND_IN = "unnamed";

    /**
     * Stores the form's spec, or returns null if the form is refused.
     *
     * @param revision what the editor saw when the form was opened
     * @throws EditConflictException if a spec that existed then is another now
     */
    public Apply.@Nullable Result save(SpecForm form, String revision) {
        boolean named = checkId(form);
        return attempt(form, text -> {
            Apply.Result result = engine.apply().run(List.of(text), !named, stored -> {
                if (named) {
                    requireRevision(key(form), revision, stored);
                }
            });
            return named
                    ? new Apply.Result(
                            result.changes(),
                            result.warnings().stream()
                                    .map(FaultPlaces::withoutPlace)
                                    .toList())
                    : null;
        });
    }

    /** What saving would change in the spec as it is stored now; nothing if the form is refused. */
    public List<SpecChange> differences(SpecForm form) {
        Apply.Result result = attempt(form, text -> engine.apply().run(List.of(text), true));
        return result == null ? List.of() : result.changes();
    }

    /** Connects to what the form names, and stores nothing. There are no findings if the form is refused. */
    public List<Finding> test(SpecForm form) {
        List<Finding> findings = attempt(form, new DraftCheck(engine)::run);
        return findings == null
                ? List.of()
                : findings.stream().map(FaultPlaces::withoutPlace).toList();
    }

    /** What the form's spec would make of some rows of its source. There are none if the form is refused. */
    public List<Preview.Sample> preview(SpecForm form) {
        List<Preview.Sample> samples =
                attempt(form, text -> engine.assuming(text).preview(key(form)).run("", Preview.DEFAULT_ROWS));
        return samples == null ? List.of() : samples;
    }

    /** The form's spec if it is well-formed, whether or not what it names exists. */
    public @Nullable ParsedSpec draft(SpecForm form) {
        return attempt(
                form,
                text -> SpecText.parse(List.of(text), engine.specs().secrets()).drafts().stream()
                        .findFirst()
                        .orElse(null));
    }

    /**
     * Deletes a spec as the editor saw it.
     *
     * @throws InvalidInputException if it has changed since, is in use or runs
     */
    public void delete(SpecKey key, String revision) {
        engine.delete(key, stored -> requireRevision(key, revision, stored));
    }

    private static void requireRevision(SpecKey key, String revision, Snapshot stored) {
        if (Revision.of(stored.documents().get(key)).equals(revision)) {
            return;
        }
        throw revision.equals(Revision.NONE) ? taken(key) : new EditConflictException(key.toString());
    }

    private static InvalidInputException taken(SpecKey key) {
        return new InvalidInputException(key + " exists already.", "Choose another name, or edit that one.");
    }

    private boolean checkId(SpecForm form) {
        if (form.id().isEmpty()) {
            form.refuse(SpecForm.ID, Fault.MISSING);
            return false;
        }
        try {
            SpecKey key = new SpecKey(form.kind(), form.id());
            if (form.isNew() && engine.specs().find(key) != null) {
                throw taken(key);
            }
            return true;
        } catch (InvalidInputException e) {
            form.refuse(SpecForm.ID, Fault.of(e));
            return false;
        }
    }

    private static SpecKey key(SpecForm form) {
        try {
            return new SpecKey(form.kind(), form.id());
        } catch (InvalidInputException notedWhenSaving) {
            return new SpecKey(form.kind(), STAND_IN);
        }
    }

    private <T> @Nullable T attempt(SpecForm form, Function<SpecText, @Nullable T> operation) {
        Map<String, Object> members = form.members();
        if (Stream.of("kind", SpecForm.ID).anyMatch(members::containsKey)) {
            form.refuse(SpecForm.OTHER, new Fault("The kind and the id cannot be given here.", "Remove them."));
        }
        if (!form.faults(SpecForm.OTHER).isEmpty() || form.fields().stream().anyMatch(form::isRefused)) {
            return null;
        }
        SpecKey key = key(form);
        String yaml = new SpecDocument(key, members).toYaml();
        try {
            String restored = KeptSecrets.restore(
                    yaml, Stream.ofNullable(engine.specs().find(key)).toList());
            return operation.apply(new SpecText(FaultPlaces.NAME, restored));
        } catch (EditConflictException e) {
            throw e;
        } catch (RefusedException e) {
            e.errors().forEach(new FaultPlaces(form, yaml)::refuse);
        } catch (DuckulaException e) {
            form.refuse(SpecForm.GENERAL, Fault.of(e));
        }
        return null;
    }
}
