package xfer.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The plain test cluster's files, through WebHDFS, so that none of xfer's code reads them. */
public final class Hdfs {
    private static final Pattern ENTRY = Pattern.compile("\"pathSuffix\":\"([^\"]+)\"[^}]*\"type\":\"(\\w+)\"");

    private Hdfs() {}

    private static byte[] call(String method, String path, String operation, byte[] body) throws IOException {
        return Cluster.shared(false).http(method, "namenode", "/webhdfs/v1" + path + "?op=" + operation, body);
    }

    /** Each name, and whether it is a folder. Empty if the folder is missing. */
    private static Map<String, Boolean> entries(String folder) throws IOException {
        try {
            return ENTRY.matcher(new String(call("GET", folder, "LISTSTATUS", new byte[0]), UTF_8))
                    .results()
                    .collect(Collectors.toMap(
                            entry -> entry.group(1), entry -> entry.group(2).equals("DIRECTORY")));
        } catch (FileNotFoundException e) {
            return Map.of();
        }
    }

    public static List<String> names(String folder) throws IOException {
        return entries(folder).keySet().stream().sorted().toList();
    }

    public static void download(String folder, Path to) throws IOException {
        Programs.deleteTree(to);
        Files.createDirectories(to);
        for (Map.Entry<String, Boolean> entry : entries(folder).entrySet()) {
            if (entry.getValue()) {
                download(folder + "/" + entry.getKey(), to.resolve(entry.getKey()));
            } else {
                Files.write(
                        to.resolve(entry.getKey()), call("GET", folder + "/" + entry.getKey(), "OPEN", new byte[0]));
            }
        }
    }

    public static void write(String path, byte[] content) throws IOException {
        Matcher location = Pattern.compile("http://[^\"]+")
                .matcher(new String(call("PUT", path, "CREATE&overwrite=true&noredirect=true", new byte[0]), UTF_8));
        Cluster.http("PUT", location.results().findFirst().orElseThrow().group(), content);
    }

    public static void upload(Path folder, String to) throws IOException {
        for (Map.Entry<String, byte[]> file : Output.tree(folder).entrySet()) {
            write(to + "/" + file.getKey(), file.getValue());
        }
    }

    public static void delete(String path) throws IOException {
        call("DELETE", path, "DELETE&recursive=true", new byte[0]);
    }

    public static void setPermission(String path, String octal) throws IOException {
        call("PUT", path, "SETPERMISSION&permission=" + octal, new byte[0]);
    }

    public static void setGroup(String path, String group) throws IOException {
        call("PUT", path, "SETOWNER&group=" + group, new byte[0]);
    }

    /** The name node's JSON about a file or a folder. */
    public static String status(String path) throws IOException {
        return new String(call("GET", path, "GETFILESTATUS", new byte[0]), UTF_8);
    }
}
