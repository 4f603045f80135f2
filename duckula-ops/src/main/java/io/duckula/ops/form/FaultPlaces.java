package io.duckula.ops.form;

import io.duckula.common.JobCodes;
import io.duckula.common.spec.YamlTree;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Place;
import java.util.Map;
import java.util.NavigableMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the input that each error of an apply belongs to, by its line in the YAML that was written for the form. */
record FaultPlaces(SpecForm form, NavigableMap<Integer, String> members) {

    /** What errors call that YAML. */
    static final String NAME = "form";

    private static final Pattern CELL = Pattern.compile("(\\w+)\\.(\\d{1,4})\\.(\\w+).*");

    FaultPlaces(SpecForm form, String yaml) {
        this(form, YamlTree.membersByLine(yaml));
    }

    /** The finding without its line, which means nothing to someone who sees a form. */
    static Finding withoutPlace(Finding finding) {
        return isInForm(finding) ? finding.at(Place.NONE) : finding;
    }

    private static boolean isInForm(Finding finding) {
        return finding.place().line() > 0 && finding.place().file().equals(NAME);
    }

    void refuse(Finding error) {
        Fault fault = new Fault(error.code().label(withoutPlace(error).message()), error.cure());
        if (!isInForm(error)) {
            form.refuse(SpecForm.GENERAL, fault);
            return;
        }
        Map.Entry<Integer, String> line = members.floorEntry(error.place().line());
        String member = line == null ? "kind" : line.getValue();
        boolean missing = error.code().equals(JobCodes.MEMBER_MISSING);
        String input = input(missing ? missing(error.place().member(), member) : member);
        boolean ownInput = !input.equals(SpecForm.GENERAL) && !input.equals(SpecForm.OTHER);
        form.refuse(input, missing && ownInput ? Fault.MISSING : fault);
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
        for (FormField field : form.fields()) {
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
