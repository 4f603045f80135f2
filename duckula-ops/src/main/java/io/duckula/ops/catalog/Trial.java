package io.duckula.ops.catalog;

import io.duckula.common.Installation;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.Draft;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore;
import io.duckula.ops.Apply;
import io.duckula.ops.Check;
import io.duckula.ops.SpecText;
import io.duckula.ops.schedule.Fleet;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import java.util.ArrayList;
import java.util.List;

/** Connection tests and preflight of specs that are not stored yet. It changes nothing. */
public final class Trial {

    private final SpecStore specs;
    private final Plugins plugins;
    private final Installation installation;

    public Trial(SpecStore specs, Plugins plugins, Installation installation) {
        this.specs = specs;
        this.plugins = plugins;
        this.installation = installation;
    }

    /**
     * What {@code check} would find after the text was applied.
     *
     * @throws io.duckula.ops.RefusedException if it could not be applied
     */
    public List<Finding> run(SpecText text) {
        List<Finding> findings = new ArrayList<>(new Apply(specs, plugins)
                .withoutPreflight()
                .run(List.of(text), true)
                .warnings());
        List<Draft> drafts =
                new SpecParser(specs.secrets()).read(text.name(), text.yaml()).drafts();
        SpecStore assumed = specs.assuming(drafts.stream().map(Draft::document).toList());
        for (Draft draft : drafts) {
            // The dry run has judged an index against its target, and check would only add that it is not there yet.
            if (draft.spec().kind() == Kind.INDEX) {
                findings.add(Finding.ok("The index " + draft.spec().id() + " can take its tables."));
                continue;
            }
            if (draft.spec().kind() == Kind.SERVER) {
                findings.addAll(
                        new Fleet(assumed, installation).check(draft.spec().id()));
                continue;
            }
            try {
                findings.addAll(new Check(specs.session(), assumed, plugins, installation)
                        .run(
                                draft.spec().key(),
                                drafts.stream().noneMatch(each -> each.spec().kind() == Kind.INDEX)));
            } catch (DuckulaException e) {
                findings.add(Finding.error(e));
            }
        }
        return findings;
    }
}
