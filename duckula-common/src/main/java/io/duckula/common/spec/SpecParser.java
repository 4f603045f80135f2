package io.duckula.common.spec;

import io.duckula.common.rule.NameCase;
import io.duckula.common.secret.Secrets;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads YAML texts one after another, and gathers their specs and all their faults. For one thread. */
public final class SpecParser {
    private final Secrets secrets;
    private final List<ParsedSpec> drafts = new ArrayList<>();
    private final List<Finding> faults = new ArrayList<>();
    private final Map<SpecKey, String> declared = new HashMap<>();
    private boolean complete = true;

    public SpecParser(Secrets secrets) {
        this.secrets = secrets;
    }

    /** Reads one text, which faults call by the given name. */
    public SpecParser read(String file, String text) {
        try {
            YamlReader yaml = new YamlReader(file, text);
            for (YamlNode document = yaml.next(); document != null; document = yaml.next()) {
                for (YamlNode spec : document instanceof YamlNode.Sequence list ? list.items() : List.of(document)) {
                    readSpec(file, yaml.lines(), spec);
                }
            }
        } catch (InvalidInputException e) {
            complete = false;
            faults.add(Finding.error(e));
        }
        return this;
    }

    /** The well-formed specs, in the order written. */
    public List<ParsedSpec> drafts() {
        return List.copyOf(drafts);
    }

    /** What is wrong with the others, each with its file and line. */
    public List<Finding> faults() {
        return List.copyOf(faults);
    }

    /** Whether the texts declare this spec, well-formed or not, or might do so in a part that could not be read. */
    public boolean mayDeclare(SpecKey key) {
        return !complete || declared.containsKey(key);
    }

    private void readSpec(String file, List<String> lines, YamlNode document) {
        ParseContext reading = new ParseContext(file, lines, document.line(), secrets, NameCase.HEEDED);
        if (document instanceof YamlNode.Mapping mapping) {
            readMembers(new FieldReader(mapping, "", reading), reading, file + ":" + document.line());
        } else if (!(document instanceof YamlNode.Scalar scalar
                && (scalar.isNull() || UserInput.trim(scalar.text()).isEmpty()))) {
            reading.refuse(
                    document.line(),
                    "This is not a spec.",
                    "Write one field a line, such as 'kind: task', with an ASCII colon and a space after it.");
        }
        faults.addAll(reading.faults());
    }

    private void readMembers(FieldReader members, ParseContext reading, String place) {
        Kind kind = members.demand("kind").optional("kind", Kind::parse);
        String id = members.demand("id").optional("id", SpecKey::checkId);
        complete &= kind != null && id != null;
        if (kind == null) {
            members.refuseMissingOrMisspelt();
            return;
        }
        if (id != null) {
            SpecKey key = new SpecKey(kind, id);
            reading.identify(key);
            String earlier = declared.putIfAbsent(key, place);
            if (earlier != null) {
                members.refuse("id", "It was already declared at " + earlier + ".", "Remove or rename one of them.");
            }
        }
        Optional.ofNullable(ParsedSpec.read(kind, id == null ? "" : id, members, reading))
                .ifPresent(drafts::add);
    }
}
