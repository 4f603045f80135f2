package io.duckula.engine;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.JobCodes;
import io.duckula.common.index.DeclaredIndex;
import io.duckula.common.spec.IndexSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.IndexTables;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The mapping that an index would be created with, from the columns that its tables have now. */
public record IndexMapping(String index, List<Field> fields) {

    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * One field.
     *
     * @param columnTypes those of the columns of this name, as the source declares them; empty if there is no such column
     * @param definition as JSON
     */
    public record Field(String name, String columnTypes, String type, String definition) {}

    static IndexMapping generate(IndexSpec index, EngineContext engine) {
        MiddlewareSpec middleware = engine.specs().get(MiddlewareSpec.class, index.middleware());
        List<Table> tables = index.instances().stream()
                .flatMap(id -> IndexTables.read(index, engine.specs().get(InstanceSpec.class, id), engine).stream())
                .toList();
        List<Field> fields = new ArrayList<>();
        engine.plugins()
                .receiver(middleware.type())
                .indexFields(middleware.previewOptions(), new DeclaredIndex(index, List.of()), tables)
                .forEach((name, definition) ->
                        fields.add(new Field(name, columnTypes(name, tables), typeOf(definition), definition)));
        return new IndexMapping(index.id(), List.copyOf(fields));
    }

    private static String columnTypes(String field, List<Table> tables) {
        return tables.stream()
                .flatMap(table -> table.columns().stream())
                .filter(column -> column.name().equalsIgnoreCase(field))
                .map(Column::declaredType)
                .distinct()
                .collect(Collectors.joining(", "));
    }

    private static String typeOf(String definition) {
        try {
            JsonNode field = JSON.readTree(definition);
            return field.path("type").asText();
        } catch (JsonProcessingException e) {
            throw new FatalException(
                    JobCodes.PLUGIN_DEFECT,
                    "The target's plugin describes a field in malformed JSON.",
                    "Update the plugin.",
                    e);
        }
    }
}
