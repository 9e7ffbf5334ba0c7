package xfer.values.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JdbcUrlsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            jdbc:oracle:thin:scott/"HID DEN"@//host/db | jdbc:oracle:thin:@//host/db
            jdbc:oracle:thin:scott/"HID;D@EN"@//host/db | jdbc:oracle:thin:@//host/db
            jdbc:sqlserver://host;password={HID}};DEN};databaseName=db | jdbc:sqlserver://host;databaseName=db
            jdbc:sqlserver://host;password=HID&DEN;databaseName=db | jdbc:sqlserver://host;databaseName=db
            jdbc:sqlserver://host; Password = HID DEN;databaseName=db | jdbc:sqlserver://host;databaseName=db
            jdbc:h2:tcp://host/db;PASSWORD=HID\\;DEN;MODE=Oracle | jdbc:h2:tcp://host/db;MODE=Oracle
            jdbc:db2://host:50000/db:password=HID DEN;user=me; | jdbc:db2://host:50000/db:user=me;
            jdbc:teradata://host/USER=me,PASSWORD='HID '' DEN' | jdbc:teradata://host/USER=me,PASSWORD=***
            jdbc:postgresql://host/db?password=HID; DEN&ssl=true | jdbc:postgresql://host/db?ssl=true
            jdbc:mysql://host/db?user=me&trustCertificateKeyStorePassword=HID:DEN | jdbc:mysql://host/db?user=me
            jdbc:mysql://me:HID%40DEN@host/db | jdbc:mysql://host/db
            """)
    void noPartOfAPasswordIsShownOrStored(String url, String stored) {
        assertThat(JdbcUrls.withoutSecrets(url)).isEqualTo(stored);
        assertThat(Secrets.redact("Cannot open " + url + "\nCaused by this."))
                .doesNotContain("HID", "DEN")
                .endsWith("Caused by this.");
        assertThat(JdbcUrls.endpoint(url, null, null, null, Map.of()).address()).doesNotContain("HID", "DEN");
    }
}
