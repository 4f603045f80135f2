package io.duckula.ops.web.pages;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.engine.IndexAliases;
import io.duckula.ops.monitor.BackgroundRun;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.Notice;
import io.duckula.ops.web.services.NotFoundException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** A declared index as its target has it now: how it differs from its spec, its aliases, and rebuilding it. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class LiveIndex extends Editing {

    @Property(write = false)
    SpecKey key;

    @Property(write = false)
    IndexAliases.@Nullable Names names;

    @Property(write = false)
    List<Notice> findings;

    @Property(write = false)
    String aliasFault;

    @Property(write = false)
    List<BackgroundRun> runs;

    @Property
    String alias;

    void onActivate(EventContext context) {
        try {
            key = new SpecKey(Kind.INDEX, context.getCount() == 1 ? String.valueOf(context.get(String.class, 0)) : "");
            services().specs().document(key);
        } catch (InvalidInputException e) {
            throw new NotFoundException();
        }
    }

    @Nullable
    String onPassivate() {
        return key == null ? null : key.id();
    }

    void setupRender() {
        runs = services().runs().latest(key);
        try {
            names = aliases().read();
            findings = notices(engine().check().run(key));
        } catch (DuckulaException e) {
            findings = List.of(Notice.of(e));
        }
    }

    Object onAddAlias() {
        String name = UserInput.trim(input("alias"));
        try {
            aliases().add(name);
            audit("gave " + key + " the alias " + name);
            tell(Notice.ok(messages().format("alias-added", name)));
            return again();
        } catch (DuckulaException e) {
            audit(e.problem());
            aliasFault = e.problem() + " " + e.cure();
            return refused();
        }
    }

    Object onRemoveAlias() {
        String name = input("removed");
        return change(
                () -> aliases().remove(name),
                "took the alias " + name + " from " + key,
                messages().format("alias-removed", name));
    }

    Object onReindex() {
        return change(() -> services().runs().reindex(key.id()), "began to rebuild " + key, "");
    }

    /** Asking the target is too dear to do every few seconds for ever. */
    public boolean isRebuilding() {
        return runs.stream().anyMatch(BackgroundRun::unfinished);
    }

    public String getMeaning() {
        return names == null || names.concreteName() == null
                ? ""
                : messages().format("stands-for", names.concreteName());
    }

    public String getTypedAlias() {
        return aliasFault == null ? "" : input("alias");
    }

    private IndexAliases aliases() {
        return engine().aliases(key.id());
    }
}
