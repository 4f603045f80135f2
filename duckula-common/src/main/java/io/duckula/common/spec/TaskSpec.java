package io.duckula.common.spec;

import io.duckula.common.filter.Filter;
import io.duckula.common.filter.RuleFilters;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Rule;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job that follows an instance's log.
 *
 * @param from the position of the first start, as written
 * @param serializer null if none is named
 * @param serverId the replica id to show to MySQL, or null to let the task choose
 * @param slot a replication slot that exists, or null to let the task keep its own; likewise {@code publication}
 */
public record TaskSpec(
        String id,
        String instance,
        String middleware,
        Rules rules,
        String from,
        @Nullable SerializerChoice serializer,
        @Nullable Long serverId,
        @Nullable String slot,
        @Nullable String publication,
        List<Filter> filters,
        List<PluginChoice> plugins,
        boolean legacyValues,
        boolean keysAreUnique,
        @Nullable OnBadRow onBadRow,
        SyncPolicy sync,
        boolean exactlyOnce,
        Placement placement,
        @Nullable String remark)
        implements JobSpec {
    static TaskSpec read(String id, FieldReader members) {
        return new TaskSpec(
                id,
                members.required("instance", SpecKey::checkId, ""),
                members.required("middleware", SpecKey::checkId, ""),
                members.joiningRules().required("rules", members::rules, Rules.parse("")),
                members.optional("from", text -> text, "now"),
                SerializerChoice.read(members),
                members.optional("serverId", FieldValues::serverId),
                members.optional("slot", text -> text),
                members.optional("publication", text -> text),
                FilterFields.read(members),
                PluginChoice.read(members),
                members.optional("legacyValues", FieldValues::flag, false),
                members.optional("keysAreUnique", FieldValues::flag, false),
                OnBadRow.read(members),
                SyncPolicy.read(members),
                members.optional(
                        "delivery",
                        text -> SyncPolicy.choice("delivery", text, "atLeastOnce", "exactlyOnce") == 1,
                        false),
                Placement.read(members),
                members.optional("remark", text -> text));
    }

    @Override
    public List<SpecKey> references() {
        return placement.after(List.of(new SpecKey(Kind.INSTANCE, instance), new SpecKey(Kind.MIDDLEWARE, middleware)));
    }

    /** Its sql filters, those in its rules included. */
    public Stream<Filter> queries() {
        return Stream.concat(filters.stream(), rules.all().stream().flatMap(rule -> RuleFilters.of(rule).stream()))
                .filter(filter -> filter.is("sql"));
    }

    /** The sql filters of one table; none if it is not captured. */
    public Stream<Filter> queriesOf(TableName table) {
        Rule rule = rules.match(table);
        return rule == null
                ? Stream.empty()
                : Stream.concat(
                                filters.stream()
                                        .filter(filter -> filter.pattern().matches(table)),
                                RuleFilters.of(rule).stream())
                        .filter(filter -> filter.is("sql"));
    }

    /** This task as its source is to read it. */
    public TaskSpec withRules(Rules captured) {
        return with(captured, filters);
    }

    /** This task for a source that is also to report the changes which concern the sql filters of others. */
    public TaskSpec watching(List<Filter> queries) {
        return with(rules, Stream.concat(filters.stream(), queries.stream()).toList());
    }

    private TaskSpec with(Rules captured, List<Filter> known) {
        return new TaskSpec(
                id,
                instance,
                middleware,
                captured,
                from,
                serializer,
                serverId,
                slot,
                publication,
                known,
                plugins,
                legacyValues,
                keysAreUnique,
                onBadRow,
                sync,
                exactlyOnce,
                placement,
                remark);
    }
}
