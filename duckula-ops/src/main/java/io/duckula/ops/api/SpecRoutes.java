package io.duckula.ops.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.engine.Apply;
import io.duckula.engine.Preview;
import io.duckula.engine.RefusedException;
import io.duckula.engine.SpecChange;
import io.duckula.engine.SpecText;
import io.duckula.ops.api.ApiRoute.Body;
import io.duckula.ops.api.RouteBuilder.Group;
import io.duckula.ops.console.guard.Paths;
import io.duckula.ops.console.guard.Refusal;
import io.duckula.ops.form.KeptSecrets;
import io.duckula.ops.form.Revision;
import io.duckula.ops.form.YamlEditor;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reading, storing, deleting and checking the specs of one kind. No answer holds a secret, not even encrypted. */
record SpecRoutes(Kind kind) {
    private static final String DRY_RUN = "dryRun";
    private static final String DRY_RUN_MEANS = "true to check and show the difference, but store nothing.";
    private static final String IF_MATCH = "If-Match";
    private static final String IF_MATCH_MEANS = "The ETag that was read; 412 if the spec has changed since.";
    private static final String YAML = "application/yaml";

    record Applied(boolean dryRun, List<SpecChange> changes, List<Remark> warnings) {}

    /** {@code ok} is false if any finding is an error. */
    record Checked(boolean ok, List<Remark> findings) {}

    static void declareAllKinds(Group api) {
        api.post("/apply", "Checks specs of any kinds, and stores all of them or none.")
                .parameter(DRY_RUN, DRY_RUN_MEANS)
                .takes(new Body(YAML, String.class, false))
                .gives(Applied.class)
                .by(call ->
                        applied(call, call.engine().apply().run(withSecrets(call, call.text()), call.flag(DRY_RUN))));

        api.post("/check", "Checks every job against the real servers, and lists the errors of those that would stop.")
                .gives(Checked.class)
                .by(call -> checked(call.engine().check().all()));
    }

    static void declareUpload(Group plugin) {
        plugin.put(Paths.UPLOAD, "Uploads a jar, tar or tar.gz, and registers it as this plugin.")
                .takes(new Body("application/octet-stream", InputStream.class, false))
                .gives(Applied.class)
                .by(call -> applied(call, call.engine().pluginFiles().upload(call.part("id"), call.upload())));
    }

    void declare(Group all) {
        all.get("", "Lists the specs; as YAML if Accept asks for it.")
                .givesList(ObjectNode.class)
                .by(this::list);
        all.post("", "Creates a spec from JSON or YAML; 409 if its id is taken.")
                .parameter(DRY_RUN, DRY_RUN_MEANS)
                .takes(ObjectNode.class)
                .status(201)
                .gives(Applied.class)
                .by(this::create);
        all.get("/{id}", "Gives a spec and its ETag; as YAML if Accept asks for it.")
                .gives(ObjectNode.class)
                .by(this::get);
        all.put("/{id}", "Replaces or, with 201, creates a spec from JSON or YAML. Secrets that are left out are kept.")
                .parameter(DRY_RUN, DRY_RUN_MEANS)
                .parameter(IF_MATCH, IF_MATCH_MEANS)
                .takes(ObjectNode.class)
                .gives(Applied.class)
                .by(this::put);
        all.delete("/{id}", "Deletes a spec with its state; 409 if it is used or running.")
                .parameter(IF_MATCH, IF_MATCH_MEANS)
                .does(this::delete);
        all.post("/{id}/check", "Checks a spec against the real servers, and changes nothing.")
                .gives(Checked.class)
                .by(this::check);
        if (Preview.suits(kind)) {
            all.post(
                            "/{id}/preview",
                            "Shows what it makes of some rows of the source, and writes nothing. A body of YAML takes the place of the stored specs.")
                    .parameter("table", "A pattern, DATABASE.TABLE; by default the first ten tables.")
                    .parameter("rows", "How many of each table, up to 100; by default 3.")
                    .givesList(Preview.Sample.class)
                    .by(this::preview);
        }
    }

    private List<Preview.Sample> preview(Call call) throws IOException {
        String drafts = call.text();
        SpecKey key = drafts.isBlank() ? call.existing(kind) : new SpecKey(kind, call.part("id"));
        call.audit("previewed " + key);
        return call.engine()
                .assuming(withSecrets(call, drafts).get(0))
                .preview(key)
                .run(
                        Objects.toString(call.parameter("table"), ""),
                        call.number("rows", Preview.DEFAULT_ROWS, Preview.MOST_ROWS));
    }

    private Object list(Call call) {
        List<SpecDocument> documents = call.engine().list(kind);
        return wantsYaml(call)
                ? yaml(call, documents)
                : documents.stream().map(SpecRoutes::json).toList();
    }

    private Object get(Call call) {
        SpecDocument document = call.document(kind);
        call.response().setHeader("ETag", etag(document));
        return wantsYaml(call) ? yaml(call, List.of(document)) : json(document);
    }

    private Applied create(Call call) throws IOException {
        SpecBody body = new SpecBody(call.text());
        SpecKey key = new SpecKey(kind, body.id());
        if (call.services().specs().find(key) != null) {
            throw new Refusal(409, key + " exists.", "Choose another id, or replace it with PUT.");
        }
        return store(call, key, body, null);
    }

    private Applied put(Call call) throws IOException {
        SpecKey key = new SpecKey(kind, call.part("id"));
        SpecDocument stored = call.services().specs().find(key);
        requireMatch(call, key, stored);
        return store(call, key, new SpecBody(call.text()), stored);
    }

    private Applied store(Call call, SpecKey key, SpecBody body, @Nullable SpecDocument seen) {
        boolean dryRun = call.flag(DRY_RUN);
        List<SpecText> texts = withSecrets(call, body.toYaml(key, seen));
        Apply.Result result;
        try {
            result = call.engine().apply().run(texts, dryRun, now -> requireSame(call, key, seen, now));
        } catch (RefusedException refused) {
            // The lines are those of the YAML that was made here, which the caller has never seen.
            throw new RefusedException(refused.errors().stream()
                    .map(error -> error.at(error.place().withoutLine()))
                    .toList());
        }
        boolean created = seen == null && !dryRun;
        call.response().setStatus(created ? 201 : 200);
        if (created) {
            String all = call.contextPath() + ApiRoute.V1 + "/" + Routes.collection(kind);
            call.response().setHeader("Location", all + "/" + URLEncoder.encode(key.id(), UTF_8));
        }
        return applied(call, result);
    }

    /** The body with the stored secrets in place of their markers. */
    private static List<SpecText> withSecrets(Call call, String yaml) {
        Snapshot stored = call.services().specs().snapshot();
        return List.of(new SpecText(
                "body", KeptSecrets.restore(yaml, stored.documents().values())));
    }

    private void delete(Call call) {
        SpecKey key = call.existing(kind);
        try {
            call.engine()
                    .delete(key, now -> requireMatch(call, key, now.documents().get(key)));
        } catch (InvalidInputException inUse) {
            throw new Refusal(409, inUse.problem(), inUse.cure());
        }
        call.audit(key + " deleted");
    }

    private Checked check(Call call) {
        SpecKey key = call.existing(kind);
        return checked(
                kind == Kind.SERVER
                        ? call.fleet().check(key.id())
                        : call.engine().check().run(key));
    }

    private static Checked checked(List<Finding> findings) {
        return new Checked(findings.stream().noneMatch(Finding::isError), Remark.of(findings));
    }

    private static Applied applied(Call call, Apply.Result result) {
        boolean dryRun = call.flag(DRY_RUN);
        call.audit((dryRun ? "dry run: " : "")
                + result.changes().stream().map(SpecRoutes::describe).collect(Collectors.joining("; ")));
        return new Applied(dryRun, result.changes(), Remark.of(result.warnings()));
    }

    private static String describe(SpecChange change) {
        String members = change.differences().stream()
                .map(SpecChange.Difference::member)
                .collect(Collectors.joining(", ", " (", ")"));
        return change.key() + " " + change.effect().name().toLowerCase(Locale.ROOT)
                + (change.effect() == SpecChange.Effect.CHANGED ? members : "");
    }

    private static void requireMatch(Call call, SpecKey key, @Nullable SpecDocument stored) {
        String expected = call.header(IF_MATCH);
        // Quotes get lost in shells, and a proxy that compresses marks the tag as weak.
        if (expected != null
                && (stored == null
                        || Stream.of(expected.split(",", -1))
                                .map(tag -> tag.replaceAll("W/|[\"\\s]", ""))
                                .noneMatch(tag -> tag.equals("*") || tag.equals(Revision.of(stored))))) {
            throw changedMeanwhile(412, key);
        }
    }

    /** The secrets that were kept are those of the spec that was seen. */
    private static void requireSame(Call call, SpecKey key, @Nullable SpecDocument seen, Snapshot now) {
        if (!Objects.equals(seen, now.documents().get(key))) {
            throw changedMeanwhile(call.header(IF_MATCH) == null ? 409 : 412, key);
        }
    }

    private static Refusal changedMeanwhile(int status, SpecKey key) {
        return new Refusal(
                status, "Someone else has changed " + key + " meanwhile.", "Read it again, and repeat your change.");
    }

    private static String etag(SpecDocument document) {
        return "\"" + Revision.of(document) + "\"";
    }

    private static boolean wantsYaml(Call call) {
        return Objects.toString(call.header("Accept"), "").contains("yaml");
    }

    private static String yaml(Call call, List<SpecDocument> documents) {
        call.response().setContentType(YAML);
        return YamlEditor.export(documents);
    }

    private static ObjectNode json(SpecDocument document) {
        ObjectNode spec = ApiJson.MAPPER
                .createObjectNode()
                .put("kind", document.key().kind().label())
                .put("id", document.key().id());
        return spec.setAll(ApiJson.object(
                KeptSecrets.hide(ApiJson.MAPPER.valueToTree(document.members()).toString())));
    }
}
