package io.duckula.ops.web.pages;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.Typed;
import io.duckula.ops.Reindex;
import io.duckula.ops.catalog.IndexAliases;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.Notice;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import java.util.List;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;
import org.apache.tapestry5.services.HttpError;
import org.jspecify.annotations.Nullable;

/** A declared index as its target has it now: how it differs from its spec, its aliases, and rebuilding it. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class LiveIndex extends Editing {

    private static final Duration WAIT_FOR_WRITERS = Duration.ofMinutes(1);

    @Property(write = false)
    SpecKey key;

    @Property(write = false)
    IndexAliases.@Nullable Names names;

    @Property(write = false)
    List<Notice> findings;

    @Property(write = false)
    String aliasFault;

    @Property
    String alias;

    @Nullable
    Object onActivate(EventContext context) {
        try {
            key = new SpecKey(Kind.INDEX, context.getCount() == 1 ? String.valueOf(context.get(String.class, 0)) : "");
            services().specs().document(key);
            return null;
        } catch (InvalidInputException e) {
            return new HttpError(404, "There is no such index.");
        }
    }

    @Nullable
    String onPassivate() {
        return key == null ? null : key.id();
    }

    void setupRender() {
        try {
            names = aliases().read();
            findings = notices(services().check().run(key));
        } catch (DuckulaException e) {
            findings = List.of(Notice.of(e));
        }
    }

    Object onAddAlias() {
        String name = Typed.trim(input("alias"));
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
        try {
            aliases().remove(input("removed"));
            audit("took the alias " + input("removed") + " from " + key);
            tell(Notice.ok(messages().format("alias-removed", input("removed"))));
            return again();
        } catch (DuckulaException e) {
            return refused(e);
        }
    }

    /** It goes on to its end even if the browser stops waiting. */
    Object onReindex() {
        try {
            Reindex.Outcome outcome = new Reindex(
                            key.id(),
                            services().session(),
                            services().specs(),
                            services().installation(),
                            services().plugins())
                    .run(WAIT_FOR_WRITERS);
            audit("rebuilt " + key + " as " + outcome.index());
            tell(new Notice(
                    "ok",
                    messages().format("rebuilt", outcome.index(), outcome.rows()),
                    outcome.kept() == null ? "" : messages().format("kept", outcome.kept())));
            return go(link("LiveIndex", key.id()));
        } catch (DuckulaException e) {
            return refused(e);
        }
    }

    public String getLead() {
        return names == null || names.concreteName() == null
                ? ""
                : messages().format("stands-for", names.concreteName());
    }

    public String getTypedAlias() {
        return aliasFault == null ? "" : input("alias");
    }

    private IndexAliases aliases() {
        return new IndexAliases(key.id(), services().specs(), services().plugins());
    }
}
