package io.duckula.plugin;

/** One of a plugin's options cannot be used. {@link Plugin#validate} reports it with {@link #toFinding}. */
public final class OptionException extends FatalException {
    private static final long serialVersionUID = 1L;

    private final String option;

    /** Takes the option's name, such as {@code tls.mode}, and whole sentences that do not quote its value. */
    public OptionException(String option, String problem, String cure) {
        super(Code.INVALID_INPUT, problem, cure);
        this.option = option;
    }

    /** The option's name, as the plugin spells it. */
    public String option() {
        return option;
    }

    /** The error, {@linkplain Finding#about about} the key under which these options have the option. */
    public Finding toFinding(Options written) {
        String key = written.keys().stream()
                .filter(each -> Spelling.fold(each).equals(Spelling.fold(option)))
                .findFirst()
                .orElse(option);
        return Finding.error(this).about(key);
    }
}
