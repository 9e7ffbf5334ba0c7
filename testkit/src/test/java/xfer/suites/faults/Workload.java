package xfer.suites.faults;

import java.util.List;

/** A command line that the trials break. Each reads table t, but for the export, which reads the folder that an import made of it. */
enum Workload {
    IMPORT(Place.FOLDER, "import --delete-target-dir"),
    APPEND(Place.FOLDER, "import --append"),
    INCREMENT(Place.FOLDER, "import --incremental append --check-column id"),
    MERGE(Place.FOLDER, "import --incremental lastmodified --check-column at --merge-key id"),
    EXPORT(Place.TABLE, "export --table copy --export-dir out"),
    NEW_COPY(Place.TABLE, "copy"),
    REPLACING_COPY(Place.TABLE, "copy --replace"),
    PARTITIONS(
            Place.FOLDER, "import --partition-by bucket --incremental lastmodified --check-column at --merge-key id"),
    S3(Place.BUCKET, "import --delete-target-dir"),
    ICEBERG(Place.LAKE, "import --incremental lastmodified --check-column at --merge-key id"),
    RESUME(Place.FOLDER, "import --delete-target-dir --resume"),
    CHANGES(Place.FOLDER, "import --incremental changes"),
    COPIED_CHANGES(Place.TABLE, "copy --incremental changes");

    /** The kinds of target. */
    enum Place {
        FOLDER,
        TABLE,
        BUCKET,
        LAKE
    }

    final Place place;
    final List<String> words;

    Workload(Place place, String words) {
        this.place = place;
        this.words = List.of(words.split(" "));
    }

    /** Whether running it again after a success would rightly add its rows again, or be refused. */
    boolean once() {
        return this == APPEND || this == EXPORT || this == NEW_COPY;
    }

    /** Whether it reads all of the table each time. */
    boolean whole() {
        return !words.contains("--incremental") && this != EXPORT;
    }

    /** The others need only SELECT, or only INSERT. */
    boolean needsOwner() {
        return words.contains("copy") && this != EXPORT || words.contains("changes");
    }
}
