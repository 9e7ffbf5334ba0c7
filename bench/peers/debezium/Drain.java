import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;

/** Has Debezium read so many changes from a slot and drop them: Drain PORT DATABASE USER SLOT COUNT. The password is in PGPASSWORD. */
public class Drain {
    public static void main(String[] args) throws Exception {
        // The engine wants Kafka's address, but never connects to it.
        String all = "name=drain topic.prefix=drain connector.class=io.debezium.connector.postgresql.PostgresConnector"
                + " offset.storage=org.apache.kafka.connect.storage.MemoryOffsetBackingStore plugin.name=pgoutput"
                + " snapshot.mode=no_data tombstones.on.delete=false max.batch.size=16384 max.queue.size=65536 poll.interval.ms=10"
                + " database.hostname=127.0.0.1 database.port=%s database.dbname=%s database.user=%s"
                + " slot.name=%s publication.name=%4$s bootstrap.servers=127.0.0.1:%1$s";
        Properties settings = new Properties();
        for (String setting : all.formatted((Object[]) args).split(" ")) {
            settings.put(setting.split("=")[0], setting.split("=")[1]);
        }
        settings.put("database.password", System.getenv("PGPASSWORD"));
        CountDownLatch left = new CountDownLatch(Integer.parseInt(args[4]));
        new Thread(DebeziumEngine.create(Connect.class)
                        .using(settings)
                        .using((success, message, error) -> {
                            System.err.println(message);
                            Runtime.getRuntime().halt(1);
                        })
                        .notifying(change -> left.countDown())
                        .build())
                .start();
        left.await();
        Runtime.getRuntime().halt(0);
    }
}
