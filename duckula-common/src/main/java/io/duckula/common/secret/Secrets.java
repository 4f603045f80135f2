package io.duckula.common.secret;

import static java.util.Objects.requireNonNull;

import io.duckula.common.text.TextFiles;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** This machine's means to encrypt and resolve secrets: its key, its environment and its files. Safe from any thread. */
public final class Secrets {
    private static final Pattern ENCRYPTED = Pattern.compile("\\$\\{encrypted:([^{}]*)}");
    private static final Pattern FORMAT_1 = Pattern.compile("1\\.([0-9a-f]{8})\\.([\\w-]+)");
    private static final Pattern LATER_FORMAT = Pattern.compile("(?:[2-9]|[1-9]\\d+)\\.");
    private static final Pattern LOOK_UP = Pattern.compile("(?i)\\$\\{\\s*+(env|file)\\s*+:\\s*+([^{}]+)}");
    private static final Pattern MISTYPED =
            Pattern.compile("(?i)^\\$\\{\\w++(?::-[^{}]*+)?}?$|^\\{(?:env|file):|\\$[{(]\\s*+(?:env|file)\\s*+[:.=]");

    private final Map<String, String> environment;
    private final KeySource keys;

    /** Secrets whose key is in the environment, else in a file under {@code data} that is made when first needed. */
    public Secrets(Map<String, String> environment, Path data) {
        this.environment = Map.copyOf(environment);
        this.keys = new KeySource(environment, data);
    }

    /** Whether the text is one reference to a variable, a file or an encrypted secret, and so reveals nothing. */
    public static boolean isReference(String text) {
        return LOOK_UP.matcher(text).matches() || ENCRYPTED.matcher(text).matches();
    }

    /** Whether the text was meant to hold a reference, but would be taken literally. */
    public static boolean hasMistypedReference(String text) {
        return MISTYPED.matcher(UserInput.ascii(LOOK_UP.matcher(text).replaceAll("x")))
                .find();
    }

    /** The text with a short word in place of each encrypted secret. */
    public static String abbreviate(String text) {
        return ENCRYPTED.matcher(text).replaceAll("(secret)");
    }

    /** The ids of the keys that the secrets in the text were encrypted with. */
    public static Set<String> keyIds(String text) {
        return ENCRYPTED
                .matcher(text)
                .results()
                .map(reference -> FORMAT_1.matcher(reference.group(1)))
                .filter(Matcher::matches)
                .map(parts -> parts.group(1))
                .collect(Collectors.toSet());
    }

    /** A secret for the named purpose, which is the same on every machine that has this key. */
    public String derive(String purpose) {
        return keys.findOrCreate().derive(purpose);
    }

    /** As {@link #derive}, but a machine without a key makes none: the secret then ends with this process. */
    public String deriveOrStandIn(String purpose) {
        return keys.findOrStandIn().derive(purpose);
    }

    /** What tells this machine's key from others without revealing it; null if it has none. */
    public @Nullable String keyId() {
        SecretKey key = keys.find();
        return key == null ? null : key.id();
    }

    /** Makes this machine a key, unless it has one. */
    public void createKey() {
        keys.findOrCreate();
    }

    /** A sentence that tells how to give this machine the key of the one described. */
    public String howToGetKey(String machine) {
        String from = "DUCKULA_DATA/secret.key (or the text of " + KeySource.VARIABLE + ") from " + machine;
        return keys.isVariable()
                ? "Put " + from + " into " + KeySource.VARIABLE + " here."
                : "Copy " + from + " to " + keys.file() + " here.";
    }

    /** The variables that give another process this machine's key, which is made now if there is none yet, and any next one. */
    public Map<String, String> keyVariables() {
        SecretKey next = keys.next();
        String current = keys.findOrCreate().material();
        return next == null
                ? Map.of(KeySource.VARIABLE, current)
                : Map.of(KeySource.VARIABLE, current, KeySource.NEXT_VARIABLE, next.material());
    }

    /** The id of the key that is to replace this machine's; null unless a rotation has been prepared here. */
    public @Nullable String nextKeyId() {
        SecretKey next = keys.next();
        return next == null ? null : next.id();
    }

    /** As {@link #derive}, from a key that this process has. */
    public String deriveFrom(String keyId, String purpose) {
        return requireNonNull(keys.withId(keyId)).derive(purpose);
    }

    /** Returns the id of the next key, which is made now unless this machine has one. */
    public String prepareNextKey() {
        if (keys.find() == null) {
            throw new InvalidInputException("This machine has no secret key.", howToGetKey("the console's machine"));
        }
        if (keys.next() == null && !keys.isVariable()) {
            keys.createNext();
        }
        String next = nextKeyId();
        if (next == null) {
            throw new InvalidInputException(
                    "This machine has no next key that differs from its own.",
                    "Put the output of `openssl rand -base64 32` into " + KeySource.NEXT_VARIABLE
                            + ", here and for every console.");
        }
        return next;
    }

    /** Encrypts with this key from now on, if this process has it. */
    public void adopt(String keyId) {
        SecretKey key = keyId.equals(keyId()) ? null : keys.withId(keyId);
        if (key != null) {
            keys.adopt(key);
        }
    }

    /** The text with each secret in it encrypted under another of this process's keys; {@code what} names the value. */
    public String reencrypt(String text, String what, String keyId) {
        SecretKey key = requireNonNull(keys.withId(keyId));
        return ENCRYPTED
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        keyIds(found.group()).contains(keyId)
                                ? found.group()
                                : reference(key, open(found.group(1), what), what)));
    }

    private static String reference(SecretKey key, String text, String owner) {
        return "${encrypted:1." + key.id() + "." + key.encrypt(text, owner) + "}";
    }

    /**
     * A reference that holds the text, encrypted; always the same one for the same text and owner.
     *
     * @param toStore whether a machine without a key makes one; otherwise a stand-in serves
     */
    String encrypt(String text, String owner, boolean toStore) {
        SecretKey key = toStore ? keys.findOrCreate() : keys.findOrStandIn();
        return reference(key, decrypt(text, owner), owner);
    }

    /** Whether this machine has the key of every encrypted secret in the text. */
    boolean hasKeyFor(String text) {
        return keyIds(text).stream().allMatch(id -> keys.withId(id) != null);
    }

    /** Replaces each encrypted secret by its text; {@code what} names the value in errors. */
    String decrypt(String text, String what) {
        return ENCRYPTED.matcher(text).replaceAll(found -> Matcher.quoteReplacement(open(found.group(1), what)));
    }

    /** Replaces each reference to a variable or a file by its content, which is not searched for further ones. */
    String lookUp(String text, String what) {
        return LOOK_UP.matcher(text).replaceAll(found -> {
            String name = UserInput.unquote(found.group(2));
            return Matcher.quoteReplacement(
                    found.group(1).equalsIgnoreCase("env") ? variable(name, what) : file(name, what));
        });
    }

    private String open(String encrypted, String what) {
        Matcher parts = FORMAT_1.matcher(encrypted);
        if (LATER_FORMAT.matcher(encrypted).lookingAt()) {
            throw new FatalException(
                    SecretCodes.LATER_FORMAT,
                    "The " + what + " was encrypted by a later duckula.",
                    "Upgrade duckula on this machine.");
        }
        String text = parts.matches() ? key(parts.group(1), what).decrypt(parts.group(2)) : null;
        if (text == null) {
            throw new FatalException(
                    SecretCodes.DAMAGED,
                    "The encrypted " + what + " is damaged.",
                    "Apply the spec again with the secret itself.");
        }
        return text;
    }

    private SecretKey key(String id, String what) {
        // The preflight of a dry run reads what this process has encrypted with its stand-in.
        SecretKey key = Objects.requireNonNullElseGet(keys.withId(id), keys::findOrStandIn);
        if (!key.id().equals(id)) {
            throw new FatalException(
                    SecretCodes.WRONG_KEY,
                    "The " + what + " was encrypted with the key " + id + ", but this machine has "
                            + (keys.find() == null ? "no key." : "another key, " + key.id() + "."),
                    "Copy secret.key from the machine that applied the spec to " + keys.file() + ", or put its text in "
                            + KeySource.VARIABLE + ", or apply the spec again with ${env:NAME} or ${file:PATH}.");
        }
        return key;
    }

    private String variable(String name, String what) {
        String value = environment.get(name);
        if (value == null) {
            throw new FatalException(
                    SecretCodes.MISSING,
                    "The " + what + " comes from the variable " + name + ", which is not set.",
                    "Set it in the environment of this process. A job that is started on the console's machine has the console's variables.");
        }
        return value;
    }

    private String file(String path, String what) {
        try {
            String home = environment.get("HOME");
            Path file = home != null && path.startsWith("~/") ? Path.of(home, path.substring(2)) : Path.of(path);
            return TextFiles.read(file).replaceFirst("\n\\s*\\z", "");
        } catch (InvalidInputException e) {
            throw new FatalException(
                    SecretCodes.MISSING, "The " + what + " comes from a file. " + e.problem(), e.cure(), e);
        } catch (InvalidPathException e) {
            throw new FatalException(
                    SecretCodes.MISSING, "The " + what + " names a file that cannot exist.", "Correct the path.", e);
        }
    }
}
