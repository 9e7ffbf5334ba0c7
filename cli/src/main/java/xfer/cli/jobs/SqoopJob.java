package xfer.cli.jobs;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import xfer.api.Run;
import xfer.api.XferException;

/** Turns the properties in which Sqoop keeps a job back into its command line. */
record SqoopJob(String name, Map<SqoopStore.Property, String> properties) {
    /**
     * Each property with its flag. A flag that ends in "=" takes the property's value. The others are set by the value that
     * follows the property here, or else by "true".
     */
    private static final String FLAGS = """
        db.connect.string --connect=  db.username --username=  db.require.password -P  db.password --password=
        db.password.file --password-file=  db.password.alias --password-alias=  jdbc.driver.class --driver=
        db.table --table=  db.query --query=  db.column.list --columns=  db.where.clause --where=
        db.split.column --split-by=  db.query.boundary --boundary-query=  split.limit --split-limit=
        mapreduce.num.mappers --num-mappers=  reset.onemapper --autoreset-to-one-mapper  mapreduce.job.name --mapreduce-job-name=
        hdfs.target.dir --target-dir=  hdfs.warehouse.dir --warehouse-dir=  hdfs.append.dir --append
        hdfs.delete-target.dir --delete-target-dir  enable.compression --compress  compression.codec --compression-codec=
        import.all_tables.exclude --exclude-tables=  null.string --null-string=  null.non-string --null-non-string=
        input.null.string --input-null-string=  input.null.non-string --input-null-non-string=
        incremental.col --check-column=  incremental.last.value --last-value=  merge.key.col --merge-key=
        merge.old.path --onto=  merge.new.path --new-data=  codegen.jar.file --jar-file=  codegen.java.classname --class-name=
        export.source.dir --export-dir=  export.update.col --update-key=  db.export.call --call=
        db.export.staging.table --staging-table=  db.clear.staging.table --clear-staging-table
        hive.import --hive-import  hive.overwrite.table --hive-overwrite  hive.fail.table.exists --create-hive-table
        hive.table.name --hive-table=  hive.database.name --hive-database=  hive.external.table.dir --external-table-dir=
        hive.drop.delims --hive-drop-import-delims  hive.delims.replacement --hive-delims-replacement=
        hive.partition.key --hive-partition-key=  hive.partition.value --hive-partition-value=
        hcatalog.table.name --hcatalog-table=  hcatalog.database.name --hcatalog-database=  hcatalog.create.table --create-hcatalog-table
        hcatalog.drop.and.create.table --drop-and-create-hcatalog-table  hcatalog.storage.stanza --hcatalog-storage-stanza=
        hcatalog.partition.keys --hcatalog-partition-keys=  hcatalog.partition.values --hcatalog-partition-values=
        hbase.table --hbase-table=  hbase.col.family --column-family=  hbase.row.key.col --hbase-row-key=
        hbase.create.table --hbase-create-table  hbase.bulk.load.enabled --hbase-bulkload
        accumulo.table --accumulo-table=  accumulo.col.family --accumulo-column-family=  accumulo.row.key.col --accumulo-row-key=
        accumulo.visibility --accumulo-visibility=  accumulo.create.table --accumulo-create-table  accumulo.user --accumulo-user=
        accumulo.instance --accumulo-instance=  accumulo.zookeepers --accumulo-zookeepers=  accumulo.password --accumulo-password=
        export.new.update=AllowInsert --update-mode=allowinsert  hdfs.file.format=AvroDataFile --as-avrodatafile
        hdfs.file.format=SequenceFile --as-sequencefile  hdfs.file.format=ParquetFile --as-parquetfile
        incremental.mode=AppendRows --incremental=append  incremental.mode=DateLastModified --incremental=lastmodified
        """;

    List<String> words(Run run) {
        String tool = properties.get(new SqoopStore.Property("schema", "sqoop.tool"));
        if (tool == null) {
            throw XferException.failed("Job " + name + " in Sqoop's store names no tool.");
        }
        List<String> words = new ArrayList<>(List.of(tool));
        String[] pairs = FLAGS.strip().split("\\s+");
        for (int i = 0; i < pairs.length; i += 2) {
            String flag = pairs[i + 1];
            String[] property = pairs[i].split("=", 2);
            option(property[0])
                    .filter(value -> flag.endsWith("=")
                            ? !(value.equals("null") && flag.equals("--split-limit="))
                            : value.equals(property.length == 2 ? property[1] : "true"))
                    .ifPresent(value -> words.add(flag.endsWith("=") ? flag + value : flag));
        }
        delimiters("output", "--", words);
        delimiters("input", "--input-", words);
        for (String kind : List.of("java", "hive")) {
            if (!under("map.column." + kind + ".").isEmpty()) {
                words.add("--map-column-" + kind + "="
                        + under("map.column." + kind + ".").entrySet().stream()
                                .map(Object::toString)
                                .collect(joining(",")));
            }
        }
        properties.forEach((property, value) -> {
            if (property.kind().equals("config")
                    && !property.name()
                            .matches(
                                    "sqoop\\.(metastore|job\\.storage|oracle\\.escaping).*|.*genericoptionsparser.*")) {
                words.add("-D" + property.name() + "=" + value);
            }
        });
        IntStream.range(0, under("tool.arguments.").size())
                .forEach(i -> option("tool.arguments." + i).ifPresent(words::add));
        if (!under("db.connect.params.").isEmpty()) {
            run.notes()
                    .add(
                            "Job " + name
                                    + " had driver properties, which are not carried over. Give them with --connection-param-file.");
        }
        return words;
    }

    private Optional<String> option(String property) {
        return Optional.ofNullable(properties.get(new SqoopStore.Property("SqoopOptions", property)));
    }

    /** The options whose names start with the prefix, by the rest of their names. */
    private Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        properties.forEach((property, value) -> {
            if (property.kind().equals("SqoopOptions") && property.name().startsWith(prefix)) {
                found.put(property.name().substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** Characters are stored by their codes, and 0 is none. Sqoop's defaults are left out. */
    private void delimiters(String side, String start, List<String> words) {
        Map<String, String> codes = under("codegen." + side + ".delimiters.");
        new TreeMap<>(Map.of(
                        "field",
                        "fields-terminated-by",
                        "record",
                        "lines-terminated-by",
                        "escape",
                        "escaped-by",
                        "enclose",
                        "true".equals(codes.get("enclose.required")) ? "enclosed-by" : "optionally-enclosed-by"))
                .forEach((part, flag) -> {
                    int code = Integer.parseInt(codes.getOrDefault(part, "0"));
                    boolean usual = side.equals("output")
                            && code == (part.equals("field") ? ',' : part.equals("record") ? '\n' : 0);
                    if (code != 0 && !usual) {
                        words.add(start + flag + "="
                                + (code > ' ' ? Character.toString(code) : "\\0x" + Integer.toHexString(code)));
                    }
                });
    }
}
