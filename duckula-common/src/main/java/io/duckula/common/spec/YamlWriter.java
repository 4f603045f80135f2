package io.duckula.common.spec;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Prints a tree of maps, lists and texts, in quotes wherever another YAML reader would change the text. */
final class YamlWriter {
    /** Finds text that {@link YamlReader} would change or refuse if it had no quotes. */
    private static final Pattern NEEDS_ESCAPES =
            Pattern.compile("[\\p{C}\\p{Z}&&[^ ]]|^[“”‘’]|^[\\w.-]++ *+：|(?i)^null$");

    private YamlWriter() {}

    static String write(Map<String, Object> tree) {
        DumperOptions options = new DumperOptions();
        options.setSplitLines(false);
        StringWriter yaml = new StringWriter();
        new Yaml(options).serialize(node(tree), yaml);
        return yaml.toString();
    }

    private static org.yaml.snakeyaml.nodes.Node node(Object value) {
        if (value instanceof Map<?, ?> map) {
            List<NodeTuple> entries = new ArrayList<>();
            map.forEach((name, member) -> entries.add(new NodeTuple(node(name), node(member))));
            return new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK);
        }
        if (value instanceof List<?> list) {
            return new SequenceNode(Tag.SEQ, list.stream().map(YamlWriter::node).toList(), FlowStyle.BLOCK);
        }
        String text = value.toString();
        Tag tag = text.matches("0|[1-9][0-9]{0,14}") ? Tag.INT : text.matches("true|false") ? Tag.BOOL : Tag.STR;
        ScalarStyle style = NEEDS_ESCAPES.matcher(text).find() ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN;
        return new ScalarNode(tag, text, null, null, style);
    }
}
