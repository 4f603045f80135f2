package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Mends what pasting and Chinese input methods put between the names and values of a YAML text: tabs, no-break and
 * invisible spaces, and full-width colons and commas. Every line keeps its number, and quoted text stays as it is.
 */
final class YamlSlips {
    private static final String BLANK = "[\\h\\p{Cf}]";

    /** Before a full-width colon only an ASCII word counts as a name, since Chinese prose is full of them. */
    private static final Pattern LINE = Pattern.compile(("(?s)(?<indent>[~&&[^\\t]]*+)(?<rest>(?<dashes>(?:-~++)*+)"
                    + "(?:(?<name>[\\p{L}\\p{N}_.-]++)~*+:(?:~++|$)|(?<word>[\\w.-]++)~*+：~*+)?(?<value>.*))")
            .replace("~", BLANK));

    private static final Pattern NO_VALUE = Pattern.compile("(?s)(?:[&!]\\S*+ *+)?(?:#.*)?");
    private static final Pattern BEFORE_COMMENT = Pattern.compile("\\h#");
    private static final String QUOTED = "(?<quoted>'[^']*+'?|\"(?:[^\"\\\\]++|\\\\.)*+\"?)";
    private static final Pattern IN_FLOW =
            Pattern.compile(QUOTED + "|(?<mark>[{,，])\\h*+(?<name>[\\w.-]++)\\h*+(?:：|:(?=\\h))|\\h");

    /** The column of the name or dash whose value may go on in the following lines, or -1. */
    private int owner = -1;

    private boolean inRules;

    private YamlSlips() {}

    static List<String> mend(String text) {
        YamlSlips slips = new YamlSlips();
        // JSON is YAML too, and may be indented with tabs.
        boolean json =
                UserInput.trim(text).startsWith("{") || UserInput.trim(text).startsWith("[");
        return text.lines()
                .map(line -> slips.mendLine(json && line.startsWith("\t") ? " " + line.stripLeading() : line))
                .toList();
    }

    private String mendLine(String line) {
        Matcher parts = LINE.matcher(line);
        String content = UserInput.trim(line);
        if (content.isEmpty() || !parts.matches()) {
            return content;
        }
        String indent = spaces(parts.group("indent"));
        boolean insideValue = owner >= 0 && indent.length() > owner;
        // To YAML a comment among a job's rules is text, and folding would join the next rule to it.
        if (content.startsWith("#") && (inRules || !insideValue)) {
            return "";
        }
        if (insideValue) {
            return indent + parts.group("rest");
        }
        String start = indent + spaces(parts.group("dashes"));
        String name = parts.group("name") != null ? parts.group("name") : parts.group("word");
        String value = mendValue(parts.group("value"));
        if (NO_VALUE.matcher(value).matches()) {
            owner = -1;
        } else {
            owner = name != null ? start.length() : start.lastIndexOf('-');
        }
        inRules = name == null ? inRules : UserInput.fold(name).equals("rules");
        return start + (name == null ? "" : name + ": ") + value;
    }

    private static String spaces(String blanks) {
        return blanks.replaceAll("\\p{Cf}", "").replace("\u3000", "  ").replaceAll("\\h", " ");
    }

    private static String mendValue(String written) {
        // A tab that indents is left for the parser to refuse, because its width is anyone's guess.
        String value = written.startsWith("\t") ? written : UserInput.trim(written);
        if (value.isEmpty() || "{['\"".indexOf(value.charAt(0)) < 0) {
            return BEFORE_COMMENT.matcher(value).replaceFirst(" #");
        }
        Matcher piece = IN_FLOW.matcher(value);
        return piece.replaceAll(unused -> {
            if (piece.group("name") != null) {
                return (piece.group("mark").equals("{") ? "{" : ", ") + "${name}: ";
            }
            return piece.group("quoted") != null ? "$0" : " ";
        });
    }
}
