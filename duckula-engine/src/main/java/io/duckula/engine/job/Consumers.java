package io.duckula.engine.job;

import io.duckula.common.filter.Filter;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.SourceDatabase;
import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.catalog.TableDefinition;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.consumer.RecordDecoder;
import io.duckula.consumer.TableBinder;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connects a consumer to its instance, for the definitions of tables and for checks. */
public final class Consumers {
    private Consumers() {}

    /** {@code upstream} gives what the rows of a table have passed before the topic. */
    static RecordDecoder decoder(
            ConsumerSpec spec,
            Rules rules,
            @Nullable InstanceSpec instance,
            Function<Table, List<Transforms>> upstream,
            EngineContext engine,
            PluginContext context) {
        SerializerPlugin format = engine.plugins().serializer(spec.serializer().name());
        return new RecordDecoder(
                format.create(spec.serializer().options(), context),
                instance == null
                        ? new TableBinder(rules, ZoneOffset.UTC, name -> Optional.empty(), context)
                        : new TableBinder(
                                rules,
                                instance.timeZone(),
                                name -> definition(engine.source(instance), name)
                                        .map(known -> asSent(known, upstream, context)),
                                context));
    }

    /** Messages name the columns as transforms have left them. */
    private static TableDefinition asSent(
            TableDefinition known, Function<Table, List<Transforms>> upstream, PluginContext context) {
        return new TableDefinition() {
            @Override
            public Table toTable(TableName name, Rule rule, ZoneId zone) {
                Table table = known.toTable(name, rule, zone);
                return upstream.apply(table).stream()
                        .filter(task -> task.filters().of(table).stream().anyMatch(Filter::isTransform))
                        .map(task -> task.filtered(List.of(table), context).get(0))
                        .findFirst()
                        .orElse(table);
            }

            @Override
            public List<List<String>> uniqueKeys() {
                return known.uniqueKeys();
            }
        };
    }

    /** A table is asked for once for each of its shapes, and again only if its messages name no types, so no connection is kept. */
    private static Optional<TableDefinition> definition(SourceDatabase source, TableName name) {
        try (MetadataReader metadata = source.metadata()) {
            return Optional.ofNullable(metadata.table(name));
        }
    }

    /** The findings on the instance in which a consumer looks rows up. */
    public static List<Finding> checkInstance(
            ConsumerSpec spec, @Nullable InstanceSpec instance, EngineContext engine) {
        if (instance == null) {
            return spec.serializer().name().equals("json")
                    ? List.of(Finding.warning(
                            OperationCodes.TYPES_UNKNOWN,
                            "The format json tells neither column types nor the time zone, so dates and times are read as UTC.",
                            "Give the consumer the field instance."))
                    : List.of();
        }
        try (SnapshotReader reader = engine.source(instance).reader()) {
            long tables = reader.catalog(spec.rules()::mayMatchDatabase).tables().keySet().stream()
                    .filter(name -> spec.rules().match(name) != null)
                    .count();
            return List.of(
                    tables == 0
                            ? Finding.warning(
                                    OperationCodes.LOOKUP_NO_TABLE,
                                    "The rules pick no table of " + instance.key() + ".",
                                    "Check the rules, and the account's grants.")
                            : Finding.ok("Rows can be looked up in " + instance.key() + "; tables: " + tables + "."));
        } catch (DuckulaException e) {
            return List.of(Finding.error(e));
        }
    }
}
