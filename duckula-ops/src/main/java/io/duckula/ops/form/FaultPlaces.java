package io.duckula.ops.form;

import io.duckula.common.spec.YamlTree;
import io.duckula.plugin.Finding;
import java.util.Map;
import java.util.NavigableMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the input that each error of an apply belongs to, by its line in the YAML that was written for the form. */
final class FaultPlaces {

    /** What errors call that YAML. */
    static final String NAME = "form";

    private static final Pattern PLACED = Pattern.compile("(?s)" + NAME + ":(\\d{1,9}): (?:[a-z]+/\\S+: )?(.*)");
    private static final Pattern MISSING = Pattern.compile("The member (\\S+) is missing or empty\\.");
    private static final Pattern CELL = Pattern.compile("(\\w+)\\.(\\d{1,4})\\.(\\w+).*");

    private final SpecForm form;
    private final NavigableMap<Integer, String> members;

    FaultPlaces(SpecForm form, String yaml) {
        this.form = form;
        this.members = YamlTree.membersByLine(yaml);
    }

    /** The finding without its line, which means nothing to someone who sees a form. */
    static Finding withoutPlace(Finding finding) {
        Matcher placed = PLACED.matcher(finding.message());
        return placed.matches() ? Finding.warning(placed.group(2), finding.cure()) : finding;
    }

    void refuse(Finding error) {
        Matcher placed = PLACED.matcher(error.message());
        if (!placed.matches()) {
            form.refuse(SpecForm.GENERAL, new Fault(error.message(), error.cure()));
            return;
        }
        Map.Entry<Integer, String> line = members.floorEntry(Integer.parseInt(placed.group(1)));
        String member = line == null ? "kind" : line.getValue();
        Matcher missing = MISSING.matcher(placed.group(2));
        String input = input(missing.matches() ? missing(missing.group(1), member) : member);
        boolean ownInput = !input.equals(SpecForm.GENERAL) && !input.equals(SpecForm.OTHER);
        form.refuse(input, missing.matches() && ownInput ? Fault.MISSING : new Fault(placed.group(2), error.cure()));
    }

    /** A member that a row lacks is named without the row's number, on the row's first line. */
    private static String missing(String name, String onLine) {
        Matcher cell = CELL.matcher(onLine);
        return cell.matches() && name.startsWith(cell.group(1) + ".")
                ? cell.group(1) + "." + cell.group(2) + name.substring(name.lastIndexOf('.'))
                : name;
    }

    private String input(String member) {
        if (member.equals("kind") || member.equals(SpecForm.ID)) {
            return SpecForm.GENERAL;
        }
        Matcher cell = CELL.matcher(member);
        for (Field field : form.fields()) {
            if (cell.matches()
                    && field.control() == Control.ROWS
                    && field.member().equals(cell.group(1))) {
                boolean shown =
                        Integer.parseInt(cell.group(2)) < form.rows(field).size()
                                && field.columns().stream()
                                        .anyMatch(column -> column.member().equals(cell.group(3)));
                return shown ? cell.group(1) + "." + cell.group(2) + "." + cell.group(3) : field.member();
            }
            if ((member + ".").startsWith(field.member() + ".")
                    || field.member().startsWith(member + ".")) {
                return field.member();
            }
        }
        return SpecForm.OTHER;
    }
}
