package xfer.warehouses.hive;

import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedAction;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import xfer.api.XferException;
import xfer.values.text.Failures;

/** Proves the user to a kerberized metastore, with a ticket or else with a delegation token. */
record MetastoreLogin(Configuration configuration) {
    private static final Map<String, String> PROTECTION =
            Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true");

    static String uris(Configuration configuration) {
        return configuration.get("hive.metastore.uris", configuration.get("metastore.thrift.uris", ""));
    }

    /** Since Hive 3 a setting may lack its first word. */
    private Optional<String> setting(String name) {
        return Optional.ofNullable(configuration.getTrimmed("hive." + name, configuration.getTrimmed(name)));
    }

    /** Whether the metastore needs a Kerberos login. If no site file says, it does exactly when its cluster does. */
    boolean needed() {
        return setting("metastore.sasl.enabled")
                .map(Boolean::parseBoolean)
                .orElse(uris(configuration).isEmpty() && UserGroupInformation.isSecurityEnabled());
    }

    /** Logs in over an open socket. */
    TTransport over(TTransport socket, URI server) throws IOException {
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        String principal = SecurityUtil.getServerPrincipal(
                setting("metastore.kerberos.principal").orElse("hive/_HOST@REALM"), server.getHost());
        String[] service = principal.replace("_HOST", server.getHost()).split("[/@]");
        Optional<Token<?>> token = user.getTokens().stream()
                .filter(each -> !user.hasKerberosCredentials()
                        && each.getKind().toString().equals("HIVE_DELEGATION_TOKEN"))
                .<Token<?>>map(each -> each)
                .findFirst();
        if (service.length < 2) {
            throw XferException.usage(
                    "hive.metastore.kerberos.principal takes a name such as hive/_HOST@REALM, not " + principal + ".");
        }
        return user.doAs((PrivilegedAction<TTransport>) () -> {
            try {
                TTransport sasl = token.isPresent()
                        ? new TSaslClientTransport(
                                "DIGEST-MD5",
                                null,
                                null,
                                "default",
                                PROTECTION,
                                questions -> answer(questions, token.get()),
                                socket)
                        : new TSaslClientTransport("GSSAPI", null, service[0], service[1], PROTECTION, null, socket);
                sasl.open();
                return sasl;
            } catch (IOException | TTransportException e) {
                socket.close();
                throw XferException.failed(
                        "Cannot log in to Hive's metastore at " + server + ": " + Failures.reason(e)
                                + (token.isPresent()
                                        ? " Its delegation token may have expired."
                                        : " Check your ticket, and that hive.metastore.kerberos.principal is "
                                                + service[0] + "/" + service[1] + "."),
                        e);
            }
        });
    }

    private static void answer(Callback[] questions, Token<?> token) {
        for (Callback question : questions) {
            if (question instanceof NameCallback name) {
                name.setName(Base64.getEncoder().encodeToString(token.getIdentifier()));
            } else if (question instanceof PasswordCallback password) {
                password.setPassword(
                        Base64.getEncoder().encodeToString(token.getPassword()).toCharArray());
            } else if (question instanceof RealmCallback realm) {
                realm.setText(realm.getDefaultText());
            }
        }
    }
}
