package xfer.files.s3;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.api.XferException;

/**
 * Hadoop's fs.s3a settings for one bucket. Those that name the bucket come before the general ones.
 *
 * @param properties gives the value of a property, if the user or the site has set it
 * @param granted settings that come before all those, by their names after "fs.s3a."
 */
record S3Settings(
        String bucket, Function<String, Optional<String>> properties, Optional<Supplier<Map<String, String>>> granted) {
    /** A setting, by its name after "fs.s3a." or else by an older one. */
    Optional<String> get(String... names) {
        Map<String, String> first = granted.map(Supplier::get).orElse(Map.of());
        return Stream.concat(
                        Stream.of(names).flatMap(name -> Stream.ofNullable(first.get(name))),
                        Stream.of(own(""), "fs.s3a.")
                                .flatMap(prefix ->
                                        Stream.of(names).flatMap(name -> properties.apply(prefix + name).stream())))
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    /** The name of the property that sets something for this bucket alone. */
    String own(String name) {
        return "fs.s3a.bucket." + bucket + "." + name;
    }

    boolean is(String name, boolean usual) {
        return get(name).map(Boolean::parseBoolean).orElse(usual);
    }

    /** A number, which may end in K, M or G. */
    long number(String name, long usual, long least, long most) {
        Optional<String> value = get(name);
        if (value.isEmpty()) {
            return usual;
        }
        Matcher number =
                Pattern.compile("(\\d{1,10})([KMG]?)").matcher(value.get().toUpperCase(Locale.ROOT));
        if (!number.matches()) {
            throw XferException.usage("fs.s3a." + name + " is " + value.get() + ", which is no number.");
        }
        double scaled = Math.scalb(
                Double.parseDouble(number.group(1)),
                number.group(2).isEmpty() ? 0 : 10 * ("KMG".indexOf(number.group(2)) + 1));
        return Math.max(least, Math.min(most, (long) scaled));
    }
}
