package io.duckula.ops.catalog;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.engine.Engine;
import io.duckula.engine.SpecText;
import io.duckula.plugin.Finding;
import io.duckula.scheduler.Fleet;
import io.duckula.scheduler.launch.LaunchCodes;
import java.util.ArrayList;
import java.util.List;

/** Connection tests and preflight of specs that are not stored yet. It changes nothing. */
public record DraftCheck(Engine engine) {

    /**
     * What {@code check} would find after the text was applied.
     *
     * @throws io.duckula.engine.RefusedException if it could not be applied
     */
    public List<Finding> run(SpecText text) {
        List<Finding> findings = new ArrayList<>(
                engine.apply().withoutPreflight().run(List.of(text), true).warnings());
        List<ParsedSpec> drafts =
                SpecText.parse(List.of(text), engine.specs().secrets()).drafts();
        Engine assumed =
                engine.assuming(drafts.stream().map(ParsedSpec::document).toList());
        boolean indexesExist = drafts.stream().noneMatch(each -> each.spec().kind() == Kind.INDEX);
        for (ParsedSpec draft : drafts) {
            // The dry run has judged an index against its target, and check would only add that it is not there yet.
            if (draft.spec().kind() == Kind.INDEX) {
                findings.add(Finding.ok("The index " + draft.spec().id() + " can take its tables."));
                continue;
            }
            if (draft.spec().kind() == Kind.SERVER) {
                new Fleet(assumed.specs(), engine.installation())
                        .check(draft.spec().id())
                        .forEach(found -> findings.add(
                                found.code().equals(LaunchCodes.UNINITIALISED)
                                        ? Finding.ok("The login works. Save the server, and then initialise it.")
                                        : found));
                continue;
            }
            findings.addAll(
                    Finding.attempt(() -> assumed.check().run(draft.spec().key(), indexesExist)));
        }
        return findings;
    }
}
