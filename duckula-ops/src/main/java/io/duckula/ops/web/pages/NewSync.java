package io.duckula.ops.web.pages;

import io.duckula.common.source.catalog.MetadataReader;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.catalog.TableSummary;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.engine.IndexMapping;
import io.duckula.ops.catalog.SyncPlan;
import io.duckula.ops.catalog.SyncPlan.Pick;
import io.duckula.ops.catalog.SyncSetup;
import io.duckula.ops.form.Revision;
import io.duckula.ops.form.SpecForm;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.Notice;
import io.duckula.ops.web.editing.Option;
import io.duckula.ops.web.editing.SpecRow;
import io.duckula.ops.web.editing.SyncChoices;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** The guided flow from an instance's tables to a running sync. Only its last step stores more than a connection. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class NewSync extends Editing {

    private static final int SOURCE = 1;
    private static final int TABLES = 2;
    private static final int TARGET = 3;
    private static final int REVIEW = 4;
    private static final int DONE = 5;

    @Property(write = false)
    int step;

    @Property(write = false)
    SyncChoices choices;

    /** For a source or a target that is added on the way. */
    @Property(write = false)
    SpecForm form;

    @Property(write = false)
    List<Option> options;

    @Property(write = false)
    List<TableSummary> tables;

    @Property(write = false)
    List<Pick> picks;

    @Property(write = false)
    List<Notice> results;

    @Property(write = false)
    List<Notice> passed;

    @Property(write = false)
    String nameFault;

    @Property(write = false)
    SyncPlan plan;

    @Property(write = false)
    SyncSetup.@Nullable Review review;

    @Property
    int number;

    @Property
    Option option;

    @Property
    TableSummary table;

    @Property
    Pick pick;

    @Property
    IndexMapping mapping;

    /** The choices that the step has inputs for. */
    private List<String> shown;

    void onActivate(EventContext context) {
        requireEmpty(context);
        boolean posted = request().getMethod().equals("POST");
        step = posted && input("step").matches("[1-4]") ? Integer.parseInt(input("step")) : SOURCE;
        choices = new SyncChoices(posted ? inputs() : Map.of());
        // A database that is added here is most often empty.
        Map<String, String> inputs = inputs();
        inputs.putIfAbsent("createTables", "true");
        form = posted ? SpecForm.posted(kind(), null, inputs) : SpecForm.blank(kind());
    }

    private Kind kind() {
        return step == TARGET ? Kind.MIDDLEWARE : Kind.INSTANCE;
    }

    /** The input that picks the source or the target; it is empty while a new one is being added. */
    public String getConnection() {
        return step == TARGET ? SyncChoices.MIDDLEWARE : SyncChoices.INSTANCE;
    }

    Object onRefresh() {
        leaveNoAuditEntry();
        return again();
    }

    Object onBack() {
        leaveNoAuditEntry();
        return moveTo(Math.max(SOURCE, step - 1));
    }

    Object onNext() {
        leaveNoAuditEntry();
        if (step == TABLES && choices.tables().isEmpty()) {
            tell(Notice.error(messages().get("no-table"), ""));
            return refused();
        }
        boolean adding = (step == SOURCE || step == TARGET)
                && choices.get(getConnection()).isEmpty();
        return adding && !add() ? refused() : moveTo(Math.min(REVIEW, step + 1));
    }

    /** A connection is stored only once it has passed its test. */
    private boolean add() {
        audit("tested " + kind() + "/" + form.id() + "; nothing stored");
        List<Finding> findings = editor().test(form);
        if (findings.stream().anyMatch(Finding::isError)) {
            results = notices(findings.stream()
                    .filter(finding -> finding.severity() != Finding.Severity.OK)
                    .toList());
            return false;
        }
        if (form.isRefused() || editor().save(form, Revision.NONE) == null) {
            return false;
        }
        audit("saved " + kind() + "/" + form.id());
        choices.set(getConnection(), form.id());
        return true;
    }

    private Object moveTo(int next) {
        step = next;
        form = SpecForm.blank(kind());
        return again();
    }

    Object onStart() {
        step = REVIEW;
        audit("did not start a new sync");
        prepare();
        if (review == null || !review.passes()) {
            return refused();
        }
        try {
            setup().create(plan);
            step = DONE;
            audit("created the sync " + plan.task());
            services().fleet().start(plan.task());
            return again();
        } catch (DuckulaException e) {
            results = List.of(Notice.of(e));
            return refused();
        }
    }

    void setupRender() {
        if (shown == null) {
            prepare();
        }
    }

    private void prepare() {
        shown = new ArrayList<>();
        try {
            switch (step) {
                case TABLES -> prepareTables();
                case REVIEW -> prepareReview();
                default -> prepareConnections();
            }
        } catch (DuckulaException e) {
            results = List.of(Notice.of(e));
        }
    }

    private void prepareConnections() {
        List<SpecRow> stored = engine().list(kind()).stream().map(SpecRow::of).toList();
        if (!choices.has(getConnection()) && !stored.isEmpty()) {
            choices.set(getConnection(), stored.get(0).key().id());
        }
        options = stored.stream()
                .map(row -> new Option(
                        row.key().id(),
                        row.key().id(),
                        row.summary() + " · " + row.detail(),
                        row.key().id().equals(choices.get(getConnection()))))
                .toList();
        shown.add(getConnection());
    }

    private void prepareTables() {
        try (MetadataReader catalog = catalog()) {
            List<String> databases = catalog.databases();
            String asked = choices.get(SyncChoices.DATABASE);
            String database = databases.contains(asked) || databases.isEmpty() ? asked : databases.get(0);
            tables = catalog.summaries(database);
            options = databases.stream()
                    .map(name -> Option.of(name, name.equals(database)))
                    .toList();
        }
        shown.add(SyncChoices.DATABASE);
        tables.forEach(each -> shown.add(SyncChoices.TABLE + SyncChoices.token(each.name())));
    }

    private void prepareReview() {
        List<TableName> ticked = choices.tables();
        try (MetadataReader catalog = catalog()) {
            tables = ticked.stream()
                    .map(TableName::database)
                    .distinct()
                    .flatMap(database -> catalog.summaries(database).stream())
                    .filter(each -> ticked.contains(each.name()))
                    .toList();
        }
        String middleware = choices.get(SyncChoices.MIDDLEWARE);
        SyncPlan.Shape shape = setup().shapeOf(middleware);
        List<Pick> chosen =
                tables.stream().map(each -> new Pick(each.name(), null, "")).toList();
        if (shape == SyncPlan.Shape.INDEXES && tables.size() > 1) {
            picks = choices.picks(tables);
            chosen = picks;
            tables.forEach(each -> Stream.of(SyncChoices.PARENT, SyncChoices.KEY)
                    .forEach(prefix -> shown.add(prefix + SyncChoices.token(each.name()))));
        }
        String name = name(chosen);
        if (nameFault != null) {
            return;
        }
        if (chosen.stream()
                .anyMatch(each -> each.parent() != null && each.foreignKey().isEmpty())) {
            throw new InvalidInputException(messages().get("no-foreign-key"), "");
        }
        List<TableName> keyless = tables.stream()
                .filter(each -> each.key().isEmpty())
                .map(TableSummary::name)
                .toList();
        if (shape == SyncPlan.Shape.INDEXES && !keyless.isEmpty()) {
            throw new InvalidInputException(messages().format("keyless", joined(keyless)), "");
        }
        plan = new SyncPlan(name, choices.get(SyncChoices.INSTANCE), middleware, shape, chosen);
        review = setup().review(plan);
        List<Notice> all = notices(review.findings());
        results = all.stream().filter(notice -> !notice.level().equals("ok")).toList();
        passed = all.subList(results.size(), all.size());
    }

    private String name(List<Pick> chosen) {
        String name = chosen.stream()
                .filter(each -> each.parent() == null && !choices.has(SyncChoices.NAME))
                .findFirst()
                .map(root -> SyncPlan.suggestName(
                        root.table(), services().specs().snapshot().documents().keySet()))
                .orElseGet(() -> UserInput.trim(choices.get(SyncChoices.NAME)));
        choices.set(SyncChoices.NAME, name);
        try {
            SyncPlan.checkName(name);
        } catch (InvalidInputException e) {
            nameFault = messages().get("bad-name");
        }
        return name;
    }

    private MetadataReader catalog() {
        return engine().metadata(choices.get(SyncChoices.INSTANCE));
    }

    private SyncSetup setup() {
        return new SyncSetup(engine());
    }

    public String getOptionLink() {
        return editLink(new SpecKey(kind(), option.value()));
    }

    public boolean at(int wanted) {
        return step == wanted;
    }

    public boolean isConnecting() {
        return step == SOURCE || step == TARGET;
    }

    public boolean isAdding() {
        return options == null || options.stream().noneMatch(Option::chosen);
    }

    public String wording(String sort, int ofStep) {
        return messages().get(sort + "." + ofStep);
    }

    public String getProgress() {
        return number < step ? "past" : number == step ? "now" : "ahead";
    }

    public @Nullable String getCurrent() {
        return number == step ? "step" : null;
    }

    public List<Option> getCarried() {
        return choices.except(
                step == REVIEW
                        ? Stream.concat(shown.stream(), Stream.of(SyncChoices.NAME))
                                .toList()
                        : shown);
    }

    public String token(TableName name) {
        return SyncChoices.token(name);
    }

    public boolean isTicked() {
        return choices.get(SyncChoices.TABLE + token(table.name())).equals(choices.get(SyncChoices.INSTANCE));
    }

    public List<TableName> getTickedElsewhere() {
        return choices.tables().stream()
                .filter(name -> !shown.contains(SyncChoices.TABLE + token(name)))
                .toList();
    }

    public String joined(List<?> items) {
        return String.join(", ", items.stream().map(String::valueOf).toList());
    }

    public String getReferences() {
        return joined(table.foreignKeys().stream()
                .map(foreignKey -> foreignKey.parent().table())
                .distinct()
                .toList());
    }

    public List<Option> getParents() {
        return tables.stream()
                .map(TableSummary::name)
                .filter(name -> !name.equals(pick.table()))
                .map(name ->
                        new Option(token(name), messages().format("child-of", name), "", name.equals(pick.parent())))
                .toList();
    }

    public List<Option> getForeignKeys() {
        return Stream.concat(
                        Stream.of(pick.foreignKey()),
                        tables.stream()
                                .filter(each -> each.name().equals(pick.table()))
                                .flatMap(each -> each.columns().stream()))
                .distinct()
                .map(column -> Option.of(column, column.equals(pick.foreignKey())))
                .toList();
    }

    public String getPassedCount() {
        return messages().format("passed", passed.size());
    }
}
