package io.duckula.ops.form;

import static io.duckula.ops.form.Field.choice;
import static io.duckula.ops.form.Field.reference;
import static io.duckula.ops.form.Field.rows;
import static io.duckula.ops.form.Field.text;
import static io.duckula.ops.form.Section.ADVANCED;

import io.duckula.common.spec.Kind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The fields of each kind's form. A member that is not listed here is edited as YAML, so none is ever lost. */
public final class Fields {

    /** The member that decides which other fields apply. */
    public static final String TYPE = "type";

    /** The two inputs that every form has beside its fields. */
    public static final Field ID = text(SpecForm.ID, "").demanded();

    public static final Field OTHER = Field.of(SpecForm.OTHER, Control.YAML, "");

    private static final String[] MACHINES = {"ssh", "docker"};
    private static final List<String> FORMATS =
            List.of("protobuf3", "protobuf3-keys", "protobuf2", "thrift", "json", "sql");
    private static final List<String> FIELD_TYPES = List.of(
            "keyword",
            "text",
            "long",
            "integer",
            "double",
            "boolean",
            "date",
            "date_nanos",
            "ip",
            "geo_point",
            "geo_shape",
            "object",
            "nested",
            "binary");

    private static final Field REMARK = Field.of("remark", Control.NOTE, "");
    private static final Field PASSWORD = Field.of("password", Control.SECRET, "");
    private static final Field INSTANCE = reference("instance", Control.CHOICE, Kind.INSTANCE);
    private static final Field MIDDLEWARE = reference("middleware", Control.CHOICE, Kind.MIDDLEWARE);
    private static final Field TASK = reference("task", Control.CHOICE, Kind.TASK);
    private static final Field SERIALIZER = text("serializer.name", "protobuf3").offering(FORMATS);
    private static final Field ON_BAD_ROW =
            choice("onBadRow", "", "stop", "deadLetter").in(ADVANCED);
    private static final Field LEGACY_VALUES =
            choice("legacyValues", "", "false", "true").in(ADVANCED);
    private static final Field KEYS_ARE_UNIQUE =
            choice("keysAreUnique", "", "false", "true").in(ADVANCED);
    private static final Field RULES = rows(
            "rules",
            Control.RULES,
            text("database", "shop"),
            text("table", "orders|items"),
            text("items", "'index':'orders'"));
    private static final Field FILTERS = rows(
                    "filters",
                    Control.ROWS,
                    text("table", "shop.orders"),
                    text("kind", "regular").offering(List.of("regular", "sql", "optType", "colname", "mask")),
                    text("column", "status"),
                    text("value", "paid|shipped"),
                    choice("optional", "", "false", "true"))
            .in(Section.FILTERS);

    private static final Field PLUGINS =
            rows("plugins", Control.ROWS, text("name", "")).in(Section.FILTERS);

    private Fields() {}

    /** Those that apply to a spec whose member {@code type} is as given. */
    static List<Field> of(Kind kind, String type) {
        String folded = type.toLowerCase(Locale.ROOT);
        return all(kind)
                .filter(field -> field.types().isEmpty() || field.types().contains(folded))
                .toList();
    }

    /** The type that a new form starts with; empty for a kind without types. */
    static String firstType(Kind kind) {
        return kind == Kind.SERVER ? "ssh" : kind == Kind.MIDDLEWARE ? "elasticsearch" : "";
    }

    /** Every field of a kind, whatever its type. */
    public static Stream<Field> all(Kind kind) {
        Stream<Field> own = switch (kind) {
            case SERVER -> server();
            case PLUGIN -> Stream.of(text("path", "/opt/plugins/audit.jar").demanded(), REMARK);
            case INSTANCE -> Stream.concat(instance(), tls("", "preferred"));
            case MIDDLEWARE -> Stream.concat(middleware(), tls(""));
            case INDEX -> index();
            case TASK -> task();
            case CONSUMER -> consumer();
            case DUMP -> dump();
            case OFFLINE -> offline();
        };
        return kind.isJob() ? Stream.concat(own, placement()) : own;
    }

    private static Stream<Field> instance() {
        return Stream.of(
                text("host", "db.example.com").demanded(),
                text("port", "3306"),
                text("user", "duckula").demanded(),
                PASSWORD,
                text("timeZone", "").offering(List.of("UTC", "Asia/Shanghai", "Europe/Berlin", "America/New_York")),
                Field.of("hosts", Control.LINES, "").in(ADVANCED));
    }

    private static Stream<Field> tls(String fallback, String... furtherModes) {
        List<String> modes = Stream.concat(
                        Stream.of("verify_identity", "verify_ca", "required", "disabled"), Stream.of(furtherModes))
                .toList();
        return Stream.of(
                        choice("tls.mode", fallback).offering(modes),
                        text("tls.ca", "/etc/ssl/ca.pem"),
                        text("tls.cert", ""),
                        text("tls.key", ""))
                .map(field -> field.in(Section.TLS));
    }

    private static Stream<Field> middleware() {
        return Stream.of(
                choice(TYPE, "", "elasticsearch", "kafka", "redis", "jdbc").demanded(),
                text("url", "http://search.example.com:9200").demanded().only("elasticsearch"),
                text("url", "kafka.example.com:9092").demanded().only("kafka"),
                text("url", "redis://cache.example.com:6379/0").demanded().only("redis"),
                text("url", "jdbc:mysql://db.example.com:3306/reports")
                        .demanded()
                        .only("jdbc"),
                text("user", ""),
                PASSWORD,
                Field.of("apiKey", Control.SECRET, "").only("elasticsearch").in(ADVANCED),
                text("tombstoneSeconds", "600").only("elasticsearch").in(ADVANCED),
                choice("createTables", "false", "true", "false").only("jdbc"),
                choice("onNewColumn", "stop", "stop", "add", "ignore").only("jdbc"),
                Field.of("properties", Control.YAML, "").in(ADVANCED));
    }

    private static Stream<Field> server() {
        return Stream.of(
                choice(TYPE, "", "ssh", "docker", "helm", "local").demanded(),
                text("host", "worker1.example.com").demanded().only(MACHINES),
                text("port", "22").only(MACHINES),
                text("user", "duckula").demanded().only(MACHINES),
                PASSWORD.only(MACHINES),
                Field.of("privateKey", Control.SECRET_LINES, "").only(MACHINES),
                Field.of("passphrase", Control.SECRET, "").only(MACHINES),
                Field.of("hostKey", Control.LINES, "").only(MACHINES),
                text("image", "duckula:4.1.0").demanded().only("docker", "helm"),
                text("namespace", "").only("helm"),
                text("kubeconfig", "").only("helm"),
                text("context", "").only("helm"),
                text("zk", "").only("helm"),
                REMARK,
                text("directory", "").only(MACHINES).in(ADVANCED),
                text("javaHome", "").only("ssh").in(ADVANCED),
                text("engine", "docker")
                        .offering(List.of("docker", "podman"))
                        .only("docker")
                        .in(ADVANCED),
                text("network", "host").only("docker").in(ADVANCED),
                text("claimname", "").only("helm").in(ADVANCED),
                Field.of("secrets", Control.LINES, "").only("helm").in(ADVANCED));
    }

    private static Stream<Field> index() {
        return Stream.of(
                MIDDLEWARE.demanded(),
                reference("instance", Control.CHOICES, Kind.INSTANCE).demanded(),
                text("table", "shop.users").demanded(),
                rows(
                        "children",
                        Control.ROWS,
                        text("table", "shop.addresses"),
                        text("foreignKey", "user_id"),
                        text("name", "")),
                rows(
                        "fields",
                        Control.PAIRS,
                        text("column", "name"),
                        text("type", "text").offering(FIELD_TYPES)),
                REMARK,
                text("name", "").in(ADVANCED),
                text("shards", "").in(ADVANCED),
                text("replicas", "").in(ADVANCED),
                choice("onNewColumn", "add", "add", "ignore", "stop").in(ADVANCED),
                text("documentId", "{key}").in(ADVANCED),
                Field.of("settings", Control.YAML, "refresh_interval: 5s").in(ADVANCED));
    }

    private static Stream<Field> task() {
        return Stream.of(
                INSTANCE.demanded(),
                MIDDLEWARE.demanded(),
                RULES.demanded(),
                text("from", "now").offering(List.of("now", "earliest")),
                REMARK,
                FILTERS,
                PLUGINS,
                SERIALIZER.in(ADVANCED),
                ON_BAD_ROW,
                text("serverId", "").in(ADVANCED),
                LEGACY_VALUES,
                KEYS_ARE_UNIQUE);
    }

    private static Stream<Field> consumer() {
        return Stream.of(
                reference("source", Control.CHOICE, Kind.MIDDLEWARE).demanded(),
                text("topic", "orders").demanded(),
                SERIALIZER,
                MIDDLEWARE.demanded(),
                INSTANCE,
                RULES.demanded(),
                REMARK,
                FILTERS,
                PLUGINS,
                text("group", "").in(ADVANCED),
                text("from", "").offering(List.of("earliest", "latest")).in(ADVANCED),
                text("targetSerializer.name", "protobuf3").offering(FORMATS).in(ADVANCED),
                ON_BAD_ROW,
                LEGACY_VALUES,
                KEYS_ARE_UNIQUE);
    }

    private static Stream<Field> dump() {
        return Stream.of(
                TASK,
                INSTANCE,
                MIDDLEWARE,
                RULES,
                REMARK,
                FILTERS,
                PLUGINS,
                text("schedule", "0 3 * * 0").in(Section.SCHEDULE),
                text("verifySchedule", "30 4 * * *").in(Section.SCHEDULE),
                text("readers", "2").in(ADVANCED),
                text("chunkRows", "10000").in(ADVANCED),
                text("rowsPerSecond", "").in(ADVANCED),
                SERIALIZER.in(ADVANCED),
                ON_BAD_ROW,
                LEGACY_VALUES,
                KEYS_ARE_UNIQUE);
    }

    private static Stream<Field> offline() {
        return Stream.of(
                TASK.demanded(),
                Field.of("files", Control.LINES, "/data/binlog.000042").demanded(),
                text("from", ""),
                text("until", ""),
                text("schema", "").in(ADVANCED),
                ON_BAD_ROW);
    }

    private static Stream<Field> placement() {
        return Stream.of(
                        reference("runOn", Control.CHOICES, Kind.SERVER),
                        text("resources.memory", "512Mi"),
                        text("resources.cpu", ""))
                .map(field -> field.in(Section.PLACEMENT));
    }
}
