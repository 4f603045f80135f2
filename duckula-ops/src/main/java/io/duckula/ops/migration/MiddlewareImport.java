package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.common.text.PropertiesFile;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates the original's profiles, and the rule items that name a target. Each method returns a middleware's id. */
record MiddlewareImport(OldTree tree, Path conf, Plan plan) {
    private static final String KAFKA = "common.others.kafka.";

    /** The rest is tuning for a client ten years older, or would weaken what a task promises. */
    private static final Pattern KAFKA_KEPT =
            Pattern.compile("(?:security|sasl|ssl)\\..+|client\\.(?:id|dns\\.lookup)|compression\\.type");

    private static final Pattern REDIS_URL = Pattern.compile("standalone\\|([^|]+)|sentinel\\|([^|]+)\\|([^|]+)");

    /** A task's cluster. Where its {@code params} change what is kept of the profile, it gets a middleware of its own. */
    String kafka(String taskId, OldNode task) {
        String profile = task.required("middlewareInst");
        Candidate shared = kafka(Candidate.id("kafka", profile), profile, Map.of());
        Candidate own = kafka(Candidate.id("kafka", profile, taskId), profile, task.map("params"));
        return plan.add(own.hasMembersOf(shared) ? shared : own);
    }

    String kafka(String profile) {
        return plan.add(kafka(Candidate.id("kafka", profile), profile, Map.of()));
    }

    private Candidate kafka(String id, String profile, Map<String, String> overrides) {
        Candidate middleware = new Candidate(Kind.MIDDLEWARE, id).set("type", "kafka");
        Map<String, String> written = profile("kafka", profile, middleware).section(KAFKA);
        written.putAll(overrides);
        Map<String, String> properties = new TreeMap<>();
        for (String client : List.of("common.", "consumer.", "producer.")) {
            written.forEach((key, value) -> {
                if (key.startsWith(client)) {
                    properties.put(key.substring(client.length()), value);
                }
            });
        }
        middleware.set("url", properties.remove("bootstrap.servers"));
        List<String> dropped = properties.keySet().stream()
                .filter(KAFKA_KEPT.asMatchPredicate().negate())
                .toList();
        if (!dropped.isEmpty()) {
            middleware.note("These Kafka properties now have duckula's defaults: " + String.join(", ", dropped) + ".");
        }
        dropped.forEach(properties::remove);
        return middleware.set("properties", properties);
    }

    String elasticsearch(String profile) {
        Candidate middleware = new Candidate(Kind.MIDDLEWARE, Candidate.id("es", profile));
        PropertiesFile file = profile("es", profile, middleware);
        String scheme = Objects.toString(file.get("common.es.host.scheme"), "http");
        String port = Objects.toString(file.get("common.es.host.port.rest"), "9200");
        Map<String, String> properties = new TreeMap<>();
        for (String key :
                List.of("common.es.http.connectTimeout", "common.es.http.socketTimeout", "common.es.assit.rela.key")) {
            Optional.ofNullable(file.get(key)).ifPresent(value -> properties.put(key, value));
        }
        return plan.add(middleware
                .set("type", "elasticsearch")
                .set(
                        "url",
                        Stream.of(required(file, "common.es.host.name", profile).split("\\s*,\\s*", -1))
                                .map(host -> scheme + "://" + (host.contains(":") ? host : host + ":" + port))
                                .collect(Collectors.joining(",")))
                .set("user", file.get("common.es.cluster.userName"))
                .set("password", file.get("common.es.cluster.password"))
                .set("properties", properties));
    }

    /** The Redis of one rule: its {@code appid}, else its {@code redisurl}, else the task's profile. */
    String redis(OldNode task, OldRule rule) {
        String application = rule.items().get("appid");
        if (application != null) {
            // Only CacheCloud knows the address, so the operator declares this middleware, and apply asks for it.
            return Candidate.id(
                    "redis-app",
                    application.substring(application.indexOf('|') + 1).strip());
        }
        String address = rule.items().get("redisurl");
        return address == null ? redis(task.required("middlewareInst")) : redisAt(address);
    }

    private String redis(String profile) {
        Candidate middleware = new Candidate(Kind.MIDDLEWARE, Candidate.id("redis", profile));
        PropertiesFile file = profile("redis", profile, middleware);
        String prefix = "common.redis.redisserver.";
        String database = "/" + Objects.toString(file.get(prefix + "defaultDb"), "0");
        String sentinels = file.get(prefix + "sentinelAry");
        String url = sentinels == null
                ? "redis://" + required(file, prefix + "host", profile) + ":"
                        + Objects.toString(file.get(prefix + "port"), "6379") + database
                : "redis-sentinel://" + sentinels + database + "#" + required(file, prefix + "masterName", profile);
        return plan.add(middleware.set("type", "redis").set("url", url).set("password", file.get(prefix + "password")));
    }

    private String redisAt(String address) {
        Matcher parts = REDIS_URL.matcher(address.replaceAll("\\s", ""));
        if (!parts.matches()) {
            throw new InvalidInputException(
                    "The redisurl " + UserInput.quote(address) + " is malformed.",
                    "Write standalone|HOST:PORT or sentinel|MASTER|HOST:PORT,HOST:PORT.");
        }
        boolean standalone = parts.group(1) != null;
        Candidate middleware = new Candidate(Kind.MIDDLEWARE, Candidate.id("redis", parts.group(standalone ? 1 : 2)))
                .set("type", "redis")
                .set(
                        "url",
                        standalone
                                ? "redis://" + parts.group(1)
                                : "redis-sentinel://" + parts.group(3) + "#" + parts.group(2));
        middleware.note(
                "It comes from a rule's redisurl, which tells no password or database. Add them if it has any.");
        return plan.add(middleware);
    }

    /** The MySQL that a rule's {@code dbinstanceid} names. */
    String jdbc(OldRule rule) {
        String id = rule.items().get("dbinstanceid");
        if (id == null) {
            throw new InvalidInputException("The rule " + rule + " has no dbinstanceid.", "Add it in the old console.");
        }
        OldNode instance = tree.node("dbinsts/" + id);
        return plan.add(new Candidate(Kind.MIDDLEWARE, Candidate.id("jdbc", id))
                .set("type", "jdbc")
                .set("url", "jdbc:mysql://" + instance.required("url") + ":" + instance.text("port", "3306"))
                .set("user", instance.required("user"))
                .set("password", instance.exact("pwd")));
    }

    /** The one middleware to which all of a job's rules lead. */
    static String only(List<OldRule> rules, Function<OldRule, String> target) {
        List<String> targets = rules.stream().map(target).distinct().toList();
        if (targets.size() != 1) {
            throw new InvalidInputException(
                    "Its rules lead to " + targets.size() + " targets " + targets + ", and a job has one.",
                    "Write a job for each.");
        }
        return targets.get(0);
    }

    private PropertiesFile profile(String type, String name, Candidate middleware) {
        Path path = conf.resolve(type).resolve(Candidate.id(type, name) + ".properties");
        if (!Files.isRegularFile(path)) {
            throw new InvalidInputException(
                    "Its profile " + path + " is missing.", "Copy it from the old console's machine.");
        }
        PropertiesFile file = PropertiesFile.readOriginal(path);
        file.section("docker.host.ip.")
                .forEach((ip, names) ->
                        middleware.note("Jobs' machines must resolve " + names + " to " + ip + " themselves."));
        return file;
    }

    private static String required(PropertiesFile file, String key, String profile) {
        String value = file.get(key);
        if (value == null) {
            throw new InvalidInputException("Its profile " + profile + " does not set " + key + ".", "Set it.");
        }
        return value;
    }
}
