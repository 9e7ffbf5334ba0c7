package xfer.cli.jobs;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.database.Endpoint;
import xfer.cli.args.Arguments;
import xfer.values.text.JdbcUrls;
import xfer.values.text.Lists;
import xfer.values.text.Secrets;

/** A saved command line: its tool, then each flag in the form --name=value. */
public record JobLine(String tool, List<String> flags) {

    private static final List<String> PASSWORD_FLAGS = List.of("--password", "--password-file", "--password-alias");

    /** The flags whose values are a name and a value. */
    private static final List<String> PROPERTIES = List.of("-D", "--iceberg-property");

    /** Fails if the tool or a flag is unknown. */
    public static JobLine of(List<String> words, Function<String, CommandLine> tools, Run run) {
        if (words.isEmpty() || words.get(0).equals("job")) {
            throw XferException.usage(
                    "Give the command after \"-- \", as in xfer job --create daily -- import --connect ....");
        }
        String tool = words.get(0);
        return new JobLine(
                tool,
                Arguments.normalize(
                        words.subList(1, words.size()), tools.apply(tool).getCommandSpec(), run));
    }

    public List<String> words() {
        return Lists.concat(List.of(tool), flags);
    }

    private static String name(String flag) {
        return flag.split("=", 2)[0];
    }

    public Optional<String> value(String name) {
        return flags.stream()
                .filter(flag -> name(flag).equals(name))
                .findFirst()
                .map(flag -> flag.substring(Math.min(flag.length(), name.length() + 1)));
    }

    /** This line as it may be stored, with no passwords. If it had the database's password, it asks for that with -P instead. */
    public JobLine withoutSecrets(Run run) {
        List<String> kept = new ArrayList<>();
        boolean asks = value("--password").isPresent();
        for (String flag : flags) {
            if (name(flag).matches("--connect|--to|--hs2-url")) {
                String url = flag.substring(name(flag).length() + 1);
                Endpoint endpoint = JdbcUrls.endpoint(url.strip(), null, null, null, Map.of());
                if (!name(flag).equals("--hs2-url") && !endpoint.url().matches("(?s)jdbc:.*|@[\\w.-]+")) {
                    throw JdbcUrls.notJdbc();
                }
                String user = endpoint.password() == null ? null : endpoint.user();
                kept.add(name(flag) + "=" + JdbcUrls.withoutSecrets(url));
                String userFlag = Map.of("--to", "--to-username", "--hs2-url", "--hs2-user")
                        .getOrDefault(name(flag), "--username");
                if (user != null && value(userFlag).isEmpty()) {
                    kept.add(userFlag + "=" + user);
                }
                asks |= name(flag).equals("--connect")
                        && !JdbcUrls.withoutSecrets(url).equals(url);
            } else if (name(flag).equals("--iceberg-catalog")) {
                String url = flag.substring(name(flag).length() + 1);
                Endpoint endpoint = JdbcUrls.endpoint(url.strip(), null, null, null, Map.of());
                kept.add(name(flag) + "=" + JdbcUrls.withoutSecrets(url));
                if (endpoint.password() != null) {
                    kept.add("--iceberg-property=jdbc.user=" + endpoint.user());
                }
            } else if (name(flag).matches("--(query|where|boundary-query|split-by)")
                    && !Secrets.redact(flag).equals(flag)) {
                throw XferException.usage("The SQL of " + name(flag)
                        + " holds a password, and none is saved. Give that flag after \"--\" when the job runs.");
            } else if (!isSecret(flag)) {
                kept.add(flag);
            }
        }
        if (!kept.equals(flags)) {
            run.notes()
                    .add(
                            "Passwords are not saved. Use --password-file, set XFER_PASSWORD, or give them after \"--\" when the job runs.");
        }
        if (asks && !kept.contains("-P")) {
            kept.add("-P");
        }
        return new JobLine(tool, kept);
    }

    private static boolean isSecret(String flag) {
        String[] parts = flag.split("=", 3);
        return name(flag).matches("--(\\w+-)?password")
                || (parts.length == 3 && PROPERTIES.contains(parts[0]) && Secrets.inProperty(parts[1], parts[2]));
    }

    /** With these flags in the place of the saved ones of the same names. Of two properties the last counts. */
    public JobLine overriddenBy(JobLine typed) {
        Set<String> replaced = typed.flags.stream()
                .map(JobLine::name)
                .filter(name -> !PROPERTIES.contains(name))
                .collect(Collectors.toCollection(HashSet::new));
        if (System.getenv("XFER_PASSWORD") != null || PASSWORD_FLAGS.stream().anyMatch(replaced::contains)) {
            replaced.add("-P");
        }
        return new JobLine(
                tool,
                Stream.concat(flags.stream().filter(flag -> !replaced.contains(name(flag))), typed.flags.stream())
                        .toList());
    }
}
