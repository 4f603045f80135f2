package io.duckula.ops.form;

import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.engine.Apply;
import io.duckula.engine.Engine;
import io.duckula.engine.SpecText;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** Exports specs as YAML, and applies edited YAML after a preview. It applies only the changes that the preview showed. */
public record YamlEditor(Engine engine) {

    /** What errors call the text. */
    public static final String NAME = "the text";

    /**
     * A dry run.
     *
     * @param receipt a digest of the text and of the stored specs that it was compared with
     */
    public record Preview(Apply.Result result, String receipt) {}

    /** Text that can come back through this editor, with markers in place of secrets. */
    public static String export(Collection<SpecDocument> documents) {
        return KeptSecrets.hide(documents.stream().map(SpecDocument::toYaml).collect(Collectors.joining("---\n")));
    }

    /** Fails as {@link Apply#run} does. */
    public Preview preview(String yaml) {
        SpecText text = restore(yaml);
        AtomicReference<String> receipt = new AtomicReference<>("");
        Apply.Result result = engine.apply().run(List.of(text), true, stored -> receipt.set(receipt(text, stored)));
        return new Preview(result, String.valueOf(receipt.get()));
    }

    /** Throws {@link EditConflictException} if the text or the specs that it replaces have changed since the preview. */
    public Apply.Result apply(String yaml, String receipt) {
        SpecText text = restore(yaml);
        return engine.apply().run(List.of(text), false, stored -> {
            if (!receipt(text, stored).equals(receipt)) {
                throw new EditConflictException("these specs");
            }
        });
    }

    private SpecText restore(String yaml) {
        return new SpecText(
                NAME,
                KeptSecrets.restore(yaml, engine.specs().snapshot().documents().values()));
    }

    /** Made from the sealed documents, so that it gives no way to test a guessed password. */
    private String receipt(SpecText text, Snapshot stored) {
        List<SpecDocument> documents = SpecText.parse(
                        List.of(text), engine.specs().secrets())
                .drafts()
                .stream()
                .map(draft -> draft.trialDocument())
                .toList();
        List<SpecKey> keys = documents.stream().map(SpecDocument::key).toList();
        return Revision.of(keys, stored) + Revision.digest(export(documents));
    }
}
