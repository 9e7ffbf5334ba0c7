package xfer.databases.jdbc;

import java.util.Collection;
import java.util.Optional;
import java.util.stream.IntStream;
import xfer.values.sql.SqlText;

/** Knows the SQL that gives the same rows each time it runs in one snapshot, where the server will not say. All else is in doubt. */
public final class SteadySql {
    private static final String KEYWORDS = """
        SELECT DISTINCT ALL FROM WHERE AS WITH UNION INTERSECT EXCEPT JOIN STRAIGHT_JOIN INNER LEFT RIGHT FULL OUTER CROSS NATURAL ON USING \
        AND OR XOR NOT IN IS LIKE ILIKE GLOB REGEXP RLIKE ESCAPE BETWEEN EXISTS ANY SOME CASE WHEN THEN ELSE END ORDER ASC DESC NULLS \
        INTERVAL DIV MOD COLLATE CHARSET CHARACTER SET BINARY VALUES""";

    /** Types are among them, since their sizes are in parentheses too. */
    private static final String FUNCTIONS = """
        CAST CONVERT COALESCE NULLIF IFNULL ISNULL NVL NVL2 IF IIF DECODE GREATEST LEAST \
        ABS SIGN CEIL CEILING FLOOR ROUND TRUNC TRUNCATE POWER POW SQRT EXP LN LOG \
        CONCAT CONCAT_WS UPPER LOWER UCASE LCASE TRIM LTRIM RTRIM LPAD RPAD SUBSTR SUBSTRING SUBSTRING_INDEX REPLACE REVERSE REPEAT TRANSLATE \
        LENGTH LEN CHAR_LENGTH OCTET_LENGTH INSTR LOCATE POSITION CHARINDEX ASCII CHR HEX UNHEX MD5 SHA1 SHA2 CRC32 ORA_HASH CHECKSUM \
        REGEXP_LIKE REGEXP_REPLACE REGEXP_SUBSTR JSON_EXTRACT JSON_UNQUOTE JSON_VALUE TO_CHAR TO_NUMBER TO_DATE TO_TIMESTAMP \
        DATE TIME TIMESTAMP DATETIME DATETIME2 YEAR MONTH DAY HOUR MINUTE SECOND EXTRACT DATE_FORMAT STR_TO_DATE DATE_ADD DATE_SUB DATEADD \
        DATEDIFF DATEPART TIMESTAMPADD TIMESTAMPDIFF ADD_MONTHS LAST_DAY FROM_UNIXTIME UNIX_TIMESTAMP CONVERT_TZ STRFTIME JULIANDAY UNIXEPOCH \
        CHAR NCHAR VARCHAR VARCHAR2 NVARCHAR DECIMAL NUMERIC NUMBER FLOAT""";

    /** Words that look like a column or an alias, but that number the rows or draw from a sequence. */
    private static final String COUNTERS = "ROWNUM NEXTVAL CURRVAL DBMS_RANDOM LIMIT OFFSET FETCH TOP";

    private static final String CLOCKS = """
        NOW CURDATE CURTIME CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP UTC_DATE UTC_TIME UTC_TIMESTAMP \
        SYSDATE SYSTIMESTAMP""";

    private SteadySql() {}

    /**
     * The reason for doubt, if there is one.
     *
     * @param clockStands whether every reader has the same, fixed time of day
     * @param declared the user's own functions that are declared to be deterministic
     */
    public static Optional<String> doubt(SqlText sql, boolean clockStands, Collection<String> declared) {
        return IntStream.range(0, sql.tokens().size())
                .filter(i -> !known(sql, i, clockStands)
                        && !(sql.at(i + 1).is("(")
                                && declared.stream().anyMatch(sql.at(i).name()::equalsIgnoreCase)))
                .mapToObj(i -> sql.at(i).kind() == SqlText.Kind.ODD
                        ? "syntax that xfer does not know"
                        : sql.at(i).text())
                .findFirst()
                .or(() -> !clockStands && sql.spellsNow() ? Optional.of("the clock") : Optional.empty())
                .map(SteadySql::because);
    }

    public static String because(String feature) {
        return "its SQL is not known to give the same rows each time (" + feature + ")";
    }

    private static boolean known(SqlText sql, int index, boolean clockStands) {
        SqlText.Token token = sql.at(index);
        SqlText.Token next = sql.at(index + 1);
        if (!token.identifier() || !operand(sql, index)) {
            return token.kind() != SqlText.Kind.ODD && !(token.is("DISTINCT") && next.is("ON"));
        }
        if (token.is(CLOCKS) || token.is(COUNTERS)) {
            return clockStands && !token.is(COUNTERS + " SYSDATE");
        }
        if (next.is("(")) { // with no argument, a function of times reads the clock
            return token.is(FUNCTIONS)
                    && !sql.at(index - 1).is(".")
                    && (clockStands || !sql.at(index + 2).is(")"));
        }
        if (next.kind() == SqlText.Kind.STRING) {
            return token.is("DATE TIME TIMESTAMP N X B _UTF8MB4 _UTF8MB3 _LATIN1");
        }
        // Only an alias may follow a name. Anything more is a clause that is not among the keywords, such as LIMIT 5 or
        // GROUP BY a.
        return !operand(sql, index + 1) || (next.identifier() && !next.is("BY") && !operand(sql, index + 2));
    }

    private static boolean operand(SqlText sql, int index) {
        SqlText.Token token = sql.at(index);
        return token.kind() != SqlText.Kind.SYMBOL
                && !token.is(KEYWORDS)
                && !(token.is("BY") && sql.at(index - 1).is("ORDER"));
    }
}
