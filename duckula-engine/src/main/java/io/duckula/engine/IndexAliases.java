package io.duckula.engine;

import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.receiver.IndexAdmin;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The further names under which a declared index is searched. They are kept by the target, not in the spec. */
public final class IndexAliases {

    private final EngineContext engine;
    private final String id;
    private final MiddlewareSpec middleware;

    /**
     * What the target has now.
     *
     * @param concreteName null if the index does not exist
     */
    public record Names(@Nullable String concreteName, List<String> aliases) {}

    IndexAliases(String id, EngineContext engine) {
        this.engine = engine;
        this.id = id;
        IndexSpec index = engine.specs().get(IndexSpec.class, id);
        this.middleware = engine.specs().get(MiddlewareSpec.class, index.middleware());
    }

    public Names read() {
        try (IndexAdmin admin = connect()) {
            return new Names(admin.resolve(id), admin.aliases(id));
        }
    }

    /** Adds the alias, or moves it here from another index. */
    public void add(String alias) {
        if (alias.isEmpty()) {
            throw new InvalidInputException("The alias is empty.", "Type the name to search under.");
        }
        // Jobs would follow that name here when they restart, and write one index's rows into another.
        if (engine.specs().keys(Kind.INDEX).stream().map(SpecKey::id).anyMatch(alias::equals)) {
            throw new InvalidInputException(
                    "'" + alias + "' is the name of a declared index.", "Choose another alias.");
        }
        if (engine.specs().keys(Kind.INDEX).stream()
                .anyMatch(index -> alias.matches(Pattern.quote(index.id()) + "-\\d{6}"))) {
            throw new InvalidInputException(
                    "'" + alias + "' is a name that a reindex gives to an index.", "Choose another alias.");
        }
        try (IndexAdmin admin = connect()) {
            admin.addAlias(id, alias);
        }
    }

    public void remove(String alias) {
        try (IndexAdmin admin = connect()) {
            admin.removeAlias(id, alias);
        }
    }

    private IndexAdmin connect() {
        return engine.plugins().receiver(middleware.type()).administer(middleware.options());
    }
}
