package io.duckula.engine;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Row;
import java.util.Objects;
import java.util.stream.IntStream;

/** A user's business plugin, which appends its secret option to the column {@code note}. */
final class SuffixPlugin implements BusinessPlugin {
    @Override
    public String name() {
        return "suffix";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Transformer create(Options options, PluginContext context) {
        String suffix = Objects.requireNonNullElse(options.get("password"), "!");
        return (change, output) -> {
            String[] values = IntStream.range(0, change.table().columns().size())
                    .mapToObj(change.row()::textOrNull)
                    .toArray(String[]::new);
            values[change.table().indexOf("note")] += suffix;
            output.accept(change.with(change.operation(), null, Row.of(change.table(), values)));
        };
    }
}
