import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Conversions;
import org.apache.spark.sql.SparkSession;

/**
 * Runs statements in Spark, where the REST catalog at a URL is named lake: CATALOG_URL PORT, or CATALOG_URL followed by the statements themselves.
 * On the port each connection brings statements, with ";" and a new line between them, and gets the rows of the last.
 */
public class Sql {
    public static void main(String[] args) throws Exception {
        SparkSession spark = SparkSession.builder()
                .master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
                .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.type", "rest")
                .config("spark.sql.catalog.lake.uri", args[0])
                .config("spark.sql.catalog.lake.cache-enabled", "false")
                .config("spark.sql.defaultCatalog", "lake")
                .getOrCreate();
        spark.sparkContext().setLogLevel("ERROR");
        if (!args[1].matches("\\d+")) {
            System.out.print(run(spark, List.of(args).subList(1, args.length)));
            Runtime.getRuntime().halt(0);
        }
        ServerSocket listener = new ServerSocket(Integer.parseInt(args[1]), 50, InetAddress.getLoopbackAddress());
        while (true) {
            Socket client = listener.accept();
            new Thread(() -> answer(spark, client)).start();
        }
    }

    private static void answer(SparkSession spark, Socket client) {
        try (client) {
            String answer;
            try {
                SparkSession.setActiveSession(spark);
                answer = "+" + run(spark, List.of(new String(client.getInputStream().readAllBytes(), UTF_8).split(";\n")));
            } catch (Exception e) {
                answer = "-" + e;
            }
            client.getOutputStream().write(answer.getBytes(UTF_8));
        } catch (Exception e) {
            e.printStackTrace();
        }
    }

    private static String run(SparkSession spark, List<String> statements) throws Exception {
        String rows = "";
        for (String sql : statements) {
            if (sql.startsWith("DELETE EQUAL ")) {
                deleteEqual(spark, sql.split(" "));
            } else if (!sql.isBlank()) {
                rows = spark.sql(sql).collectAsList().stream().map(row -> row.mkString("\t") + "\n").collect(joining());
            }
        }
        return rows;
    }

    /** Spark's SQL writes no equality deletes: DELETE EQUAL TABLE COLUMN VALUE... The column also has to be what any partitions go by. */
    private static void deleteEqual(SparkSession spark, String[] words) throws Exception {
        Table table = Spark3Util.loadIcebergTable(spark, words[2]);
        Schema key = table.schema().select(words[3]);
        var delta = table.newRowDelta();
        for (String value : List.of(words).subList(4, words.length)) {
            Record row = GenericRecord.create(key);
            row.set(0, value.equals("NULL") ? null : Conversions.fromPartitionString(key.columns().get(0).type(), value));
            PartitionKey partition = new PartitionKey(table.spec(), key);
            partition.partition(row);
            EqualityDeleteWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                    .equalityFieldIds(new int[] {key.columns().get(0).fieldId()})
                    .equalityDeleteRowSchema(key)
                    .build()
                    .newEqualityDeleteWriter(
                            EncryptedFiles.plainAsEncryptedOutput(table.io().newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".parquet")),
                            table.spec(),
                            table.spec().isPartitioned() ? partition : null);
            try (writer) {
                writer.write(row);
            }
            delta.addDeletes(writer.toDeleteFile());
        }
        delta.commit();
    }
}
