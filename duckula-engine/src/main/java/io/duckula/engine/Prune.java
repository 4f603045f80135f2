package io.duckula.engine;

import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Makes the stored specs those of some texts: it applies them, and deletes all others with their state. */
public final class Prune {
    private final EngineContext engine;

    /** {@code deleted} is in the order of deletion. */
    public record Result(Apply.Result applied, List<SpecKey> deleted) {}

    Prune(EngineContext engine) {
        this.engine = engine;
    }

    /** Nothing is stored or deleted if a spec that is to go is used by one that stays, or is a job that is started or runs. */
    public Result run(List<SpecText> texts, boolean dryRun) {
        SpecParser parsed = SpecText.parse(texts, engine.specs().secrets());
        RefusedException.throwIfAny(parsed.faults());
        List<SpecKey> going = new ArrayList<>();
        Apply.Result applied = new Apply(engine, true).run(texts, dryRun, stored -> {
            going.clear();
            stored.documents().keySet().stream()
                    .filter(key -> !parsed.mayDeclare(key))
                    .sorted(Comparator.reverseOrder())
                    .forEach(going::add);
            EngineContext after = engine.assuming(
                    parsed.drafts().stream().map(ParsedSpec::trialDocument).toList());
            List<Spec> staying = parsed.drafts().stream().map(ParsedSpec::spec).toList();
            List<Finding> obstacles = new ArrayList<>();
            for (SpecKey key : going) {
                try {
                    new Delete(after).refuseIfUsed(key, staying);
                } catch (InvalidInputException e) {
                    obstacles.add(Finding.error(e));
                }
            }
            RefusedException.throwIfAny(obstacles);
        });
        if (!dryRun) {
            going.forEach(key -> new Delete(engine).run(key, false, stored -> {}));
        }
        return new Result(applied, List.copyOf(going));
    }
}
