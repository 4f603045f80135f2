package io.duckula.ops.wiring;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.mysql.schema.CatalogReader;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.schema.TableSchema;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.consumer.RecordDecoder;
import io.duckula.consumer.TableBinder;
import io.duckula.ops.code.OperationCodes;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Joins a consumer to its instance, of which the consumer module knows nothing. */
public final class Consumers {
    private Consumers() {}

    static RecordDecoder decoder(
            ConsumerSpec spec, @Nullable InstanceSpec instance, Plugins plugins, PluginContext context) {
        SerializerPlugin format = plugins.serializer(spec.serializer().name());
        return new RecordDecoder(
                format.create(spec.serializer().options(), context),
                instance == null
                        ? new TableBinder(spec.rules(), ZoneOffset.UTC, name -> Optional.empty())
                        : new TableBinder(spec.rules(), instance.timeZone(), name -> definition(instance, name)));
    }

    /** A table is asked for once for each of its shapes, too seldom to keep a connection for. */
    private static Optional<TableSchema> definition(InstanceSpec instance, TableName name) {
        try (MysqlSession session = MysqlSession.open(instance.settings())) {
            return Optional.ofNullable(session.call(connection -> CatalogReader.readTable(connection, name))
                    .find(name));
        }
    }

    /** The findings on the instance in which a consumer looks rows up. */
    public static List<Finding> checkInstance(ConsumerSpec spec, @Nullable InstanceSpec instance, JobSources sources) {
        if (instance == null) {
            return spec.serializer().name().equals("json")
                    ? List.of(Finding.warning(
                            OperationCodes.TYPES_UNKNOWN,
                            "The format json tells neither column types nor the time zone, so dates and times are read as UTC.",
                            "Give the consumer the member instance."))
                    : List.of();
        }
        try (SourceReader reader = new SourceReader(sources.reads(instance))) {
            long tables = reader.catalog(spec.rules()::mayMatchDatabase).tables().keySet().stream()
                    .filter(name -> spec.rules().match(name.database(), name.table()) != null)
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
