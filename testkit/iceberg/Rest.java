import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/**
 * Iceberg's own REST servlet on two ports of loopback, over one catalog: OPEN_PORT GUARDED_PORT FOLDER SECRET S3_ENDPOINT S3_KEY S3_SECRET.
 * The guarded one wants the secret, as a token or as OAuth's, and vends the keys to S3.
 */
public class Rest {
    public static void main(String[] args) throws Exception {
        JdbcCatalog catalog = new JdbcCatalog();
        catalog.initialize("test", Map.of(
                "uri", "jdbc:sqlite:" + args[2] + "/catalog.db",
                "warehouse", "file://" + args[2] + "/warehouse",
                "clients", "1",
                "io-impl", "org.apache.iceberg.io.ResolvingFileIO",
                "client.region", "us-east-1",
                "s3.path-style-access", "true",
                "s3.endpoint", args[4],
                "s3.access-key-id", args[5],
                "s3.secret-access-key", args[6]));
        serve(args[1], new Guarded(catalog, args));
        serve(args[0], new RESTCatalogAdapter(catalog)).join();
    }

    private static Server serve(String port, RESTCatalogAdapter adapter) throws Exception {
        ServletContextHandler handler = new ServletContextHandler();
        handler.addServlet(new ServletHolder(new RESTCatalogServlet(adapter)), "/*");
        Server server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(port)));
        server.setHandler(handler);
        server.start();
        return server;
    }

    private static final class Guarded extends RESTCatalogAdapter {
        private final String[] args;

        Guarded(Catalog catalog, String[] args) {
            super(catalog);
            this.args = args;
        }

        @Override
        protected <T extends RESTResponse> T execute(HTTPRequest request, Class<T> type, Consumer<ErrorResponse> errors, Consumer<Map<String, String>> headers) {
            String login = header(request, "Authorization");
            boolean known = request.path().endsWith("oauth/tokens")
                    ? args[3].equals(((Map<?, ?>) request.body()).get("client_secret"))
                    : login.equals("Bearer " + args[3]) || login.startsWith("Bearer client-credentials-token");
            if (!known) {
                // It quotes what it was given, as a careless server would.
                errors.accept(ErrorResponse.builder().responseCode(401).withType("NotAuthorizedException").withMessage("Unknown: " + login + request.body()).build());
                throw new RESTException("refused");
            }
            T response = super.execute(request, type, errors, headers);
            if (!(response instanceof LoadTableResponse table) || !header(request, "X-Iceberg-Access-Delegation").contains("vended-credentials")) {
                return response;
            }
            // The keys are said to expire at once, so that a client has to ask for new ones.
            return type.cast(LoadTableResponse.builder()
                    .withTableMetadata(table.tableMetadata())
                    .addAllConfig(Map.of("s3.endpoint", args[4], "client.region", "us-east-1"))
                    .addCredential(ImmutableCredential.builder()
                            .prefix(table.tableMetadata().location())
                            .config(Map.of("s3.access-key-id", args[5], "s3.secret-access-key", args[6], "s3.session-token-expires-at-ms", Long.toString(System.currentTimeMillis())))
                            .build())
                    .build());
        }

        private static String header(HTTPRequest request, String name) {
            return request.headers().entries(name).stream().map(header -> header.value()).findFirst().orElse("");
        }
    }
}
