package io.duckula.common.rule;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.duckula.common.text.TextFault;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads rule text once, from left to right. Inside the items' quotes, {@code &} and backticks are ordinary text. */
final class RuleParser {
    private static final String FORM = "Write database`table`{'item':'value'}, with {} for no items and & between"
            + " rules. In a shell, keep the backticks inside single quotes.";
    private static final Pattern JSON_FORM = Pattern.compile("\\[\\s*(\\{|]$)");
    private static final Pattern QUOTED_WHOLE = Pattern.compile("(?s)['\"“‘].*[}｝\\]]['\"”’]");

    /** A pattern goes on in the next line only at a bar. Any other line before it would keep it from matching. */
    private static final Pattern STRAY_LINE = Pattern.compile("[^|｜\\s\\h]\\h*+\\R[\\s\\h]*+[^|｜]");

    private static final String BACKTICKS = "`｀";
    private static final String AMPERSANDS = "&＆";
    private static final JsonFactory LENIENT_JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(16).build())
            .build();

    private final String text;
    private final char[] characters;
    private final List<TableRule> rules = new ArrayList<>();
    private final MatchBudget probes = MatchBudget.forAllProbes();
    private int position;
    private int ruleStart;

    private RuleParser(String text) {
        this.text = text;
        this.characters = text.toCharArray();
        if (QUOTED_WHOLE.matcher(text).matches()) {
            characters[0] = ' ';
            characters[characters.length - 1] = ' ';
        }
    }

    /**
     * The rules of a text without blanks at its ends, in either form.
     *
     * @throws TextFault if they are malformed
     */
    static List<TableRule> parse(String text) {
        RuleParser parser = new RuleParser(text);
        try {
            parser.skipBlanks();
            if (JSON_FORM.matcher(text).region(parser.position, text.length()).lookingAt()) {
                parser.readJsonForm();
            } else {
                parser.readTextForm();
            }
        } catch (InvalidInputException e) {
            throw e instanceof TextFault ? e : new TextFault(parser.ruleStart, e.problem(), e.cure());
        }
        return List.copyOf(parser.rules);
    }

    private void readTextForm() {
        while (skipBlanks()) {
            if (take(AMPERSANDS)) {
                continue;
            }
            ruleStart = position;
            String database = readPart("has no backtick after its database");
            String table = readPart("has no backtick and items after its table");
            Drds drds = isAt('{') ? Drds.ABSENT : Drds.parse(readPart("has no items in braces"), number());
            if (!isAt('{')) {
                throw malformed("has no items in braces", FORM);
            }
            Map<String, String> items = readObject();
            int end = position;
            if (skipBlanks() && !text.substring(end, position).contains("\n") && !take(AMPERSANDS)) {
                throw malformed("goes on after its items", FORM);
            }
            add(database, table, drds, items);
        }
    }

    private void add(String database, String table, Drds drds, Map<String, String> items) {
        TableRule rule = new TableRule(number(), NamePatterns.clean(database), NamePatterns.clean(table), drds, items);
        rule.probe(probes);
        rules.add(rule);
    }

    private void readJsonForm() {
        String form = "Write [{\"dbPattern\":\"shop\",\"tbPattern\":\"orders\",\"topic\":\"orders\"}].";
        position++;
        while (isAt('{')) {
            ruleStart = position;
            Map<String, String> members = readObject();
            String database = members.remove("dbpattern");
            String table = members.remove("tbpattern");
            String drds = members.remove("drds");
            if (database == null || table == null) {
                throw malformed("lacks dbPattern or tbPattern", form);
            }
            // The rule editor writes every item, with empty text for those that are not set.
            members.values().removeIf(String::isEmpty);
            Drds naming = drds == null || drds.isBlank() ? Drds.ABSENT : Drds.parse(drds, number());
            add(database, table, naming, members);
            if (!take(",，")) {
                break;
            }
        }
        if (!take("]") || skipBlanks()) {
            throw malformed("is neither an object nor the end of the array", form);
        }
    }

    private String readPart(String fault) {
        skipBlanks();
        int start = position;
        while (position < characters.length && (BACKTICKS + AMPERSANDS).indexOf(characters[position]) < 0) {
            position++;
        }
        String part = UserInput.trim(text.substring(start, position));
        if (STRAY_LINE.matcher(part).find()) {
            position = start;
            throw malformed(fault, FORM);
        }
        if (!take(BACKTICKS)) {
            throw malformed(fault, FORM);
        }
        return part;
    }

    /** The members of the object at the position, by lower-case name, without those that are null. */
    private Map<String, String> readObject() {
        int start = position;
        ItemPunctuation.straighten(characters, start);
        Map<String, String> members = new LinkedHashMap<>();
        try (JsonParser json = LENIENT_JSON.createParser(characters, start, characters.length - start)) {
            json.nextToken();
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                position = start + (int) json.currentTokenLocation().getCharOffset();
                String name = UserInput.fold(json.currentName());
                if (json.nextToken() != JsonToken.VALUE_NULL
                        && members.put(name, readValue(name, json, start)) != null) {
                    throw malformed("has the item " + UserInput.quote(name) + " twice", "Remove one of them.");
                }
            }
            position = start + (int) json.currentLocation().getCharOffset();
            return members;
        } catch (IOException e) {
            if (e instanceof JsonProcessingException syntax && syntax.getLocation() != null) {
                position = start + (int) syntax.getLocation().getCharOffset();
            }
            throw malformed(
                    "has malformed items",
                    "Write them as {'topic':'orders','key':'id'}: a pair of like quotes around each value, colons and"
                            + " commas, a closing brace, and each backslash twice.");
        }
    }

    private String readValue(String name, JsonParser json, int objectStart) throws IOException {
        if (json.currentToken().isScalarValue()) {
            return json.getText();
        }
        if (!name.equals("filter") || json.currentToken() != JsonToken.START_ARRAY) {
            throw malformed(
                    "has a list or an object as its item " + UserInput.quote(name),
                    "Write one text, such as 'id,name'.");
        }
        int from = (int) json.currentTokenLocation().getCharOffset();
        json.skipChildren();
        return new String(
                characters, objectStart + from, (int) json.currentLocation().getCharOffset() - from);
    }

    /** Skips comments too, and returns whether anything is left. */
    private boolean skipBlanks() {
        while (position < characters.length) {
            if (UserInput.isBlank(characters[position])) {
                position++;
            } else if (characters[position] == '#' && (position == 0 || !isBacktick(characters[position - 1]))) {
                skipComment();
            } else {
                return true;
            }
        }
        return false;
    }

    /** Refuses a comment with a rule in it, because YAML or a list may have joined that rule to the comment's line. */
    private void skipComment() {
        while (position < characters.length && characters[position] != '\n') {
            if (isBacktick(characters[position])) {
                throw malformed(
                        "is near a comment with a backtick in it",
                        "Remove the comment, or give it a line of its own under rules: | in the YAML. Write [#] for a # in a name.");
            }
            position++;
        }
    }

    private static boolean isBacktick(char character) {
        return BACKTICKS.indexOf(character) >= 0;
    }

    private boolean isAt(char expected) {
        return skipBlanks() && ItemPunctuation.ascii(characters[position]) == expected;
    }

    private boolean take(String anyOf) {
        boolean found = skipBlanks() && anyOf.indexOf(characters[position]) >= 0;
        position += found ? 1 : 0;
        return found;
    }

    private int number() {
        return rules.size() + 1;
    }

    private InvalidInputException malformed(String fault, String cure) {
        String place = position >= characters.length ? "the end" : "character " + (position + 1);
        return new TextFault(
                Math.min(position, characters.length),
                "Rule " + number() + " " + fault + ", at " + place + " of the rules.",
                cure);
    }
}
