package xfer.databases.generic;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Kind;
import xfer.api.database.Sampler;
import xfer.api.database.Selected;
import xfer.api.database.Selection;
import xfer.api.database.Table;
import xfer.databases.jdbc.SteadySql;
import xfer.values.sql.SqlText;

/** Split planning in standard SQL, which has no estimates: rows are counted. */
record GenericSampler(GenericSession session, boolean statementsDiffer) implements Sampler {
    private static final Pattern MOMENT =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?( ?[+-]\\d\\d(:\\d\\d)?)?)?");

    @Override
    public Estimate estimate(Selection selection, String columns, String text) throws SQLException {
        SqlText written = SqlText.of(text);
        // On SQL Server and DB2, COUNT is a 32-bit integer, which a large table overflows.
        String count = session.is("SQL Server|DB2") ? "COUNT_BIG(*)" : "COUNT(*)";
        Optional<String> doubt = statementsDiffer
                ? Optional.of("two statements would see different moments")
                : SteadySql.doubt(written, false, List.of());
        if (doubt.isEmpty()) {
            doubt = new BareNames(session)
                    .views(written).stream().findFirst().map(view -> "the SQL of view " + view + " cannot be seen");
        }
        return new Estimate(doubt.isPresent() ? 0 : session.number(selection.select(count)), doubt.orElse(null), false);
    }

    @Override
    public Key key(Selected column) {
        return session.vendor().key(session, column);
    }

    @Override
    public Selection sample(Selection selection, @Nullable Table table, double fraction) {
        return session.vendor().sample(session, selection, table, fraction);
    }

    /** Not every database turns a string into a time, or by the same rules. */
    @Override
    public String literal(String text) {
        Matcher moment = MOMENT.matcher(text);
        return session.vendor()
                .literal(
                        !moment.matches()
                                ? Kind.STRING
                                : moment.group(1) == null
                                        ? Kind.DATE
                                        : moment.group(3) == null ? Kind.TIMESTAMP : Kind.INSTANT,
                        text);
    }

    @Override
    public String keepingOrder(String query) {
        return session.vendor().keepingOrder(query);
    }

    @Override
    public String first(int rows, String query) {
        return session.vendor().first(session, rows, query);
    }
}
