package xfer.files.partitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.BadValue;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.file.PartitionField;
import xfer.values.Calendars;
import xfer.values.CellText;
import xfer.values.Parser;
import xfer.values.Printer;
import xfer.values.text.Names;

/** The partitions of a folder, which are named by their subfolders. */
public final class Partitioner implements Partitions {

    /** The longest name that file systems allow. */
    private static final int MAX_NAME_BYTES = 255;

    private static final Set<Kind> DATED = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);
    private static final Type DAY = Type.of(Kind.DATE);

    private final List<PartitionField> fields;
    private final int[] sources;

    /** For each field, the column of its values. A day, a month or a year is the date on which it starts. */
    private final List<Column> values;

    private final List<Column> columns;
    private final PartitionNumbers numbers;
    private final Parser dates = Parser.of(DAY, Conventions.standard(ZoneOffset.UTC));

    public Partitioner(List<PartitionField> fields, List<Column> columns) {
        List<String> names = Column.names(columns);
        this.fields = fields;
        this.columns = columns;
        this.sources =
                fields.stream().mapToInt(field -> names.indexOf(field.column())).toArray();
        this.values = IntStream.range(0, sources.length)
                .mapToObj(i -> fields.get(i).identity()
                        ? columns.get(sources[i])
                        : columns.get(sources[i]).as(DAY))
                .toList();
        this.numbers = new PartitionNumbers(values, this::path);
    }

    /** The fields, with their columns spelled as the source has them. Fails unless the columns can be partitioned so. */
    public static List<PartitionField> resolve(List<PartitionField> asked, List<Column> columns) {
        List<PartitionField> fields = new ArrayList<>();
        for (PartitionField each : asked) {
            Column column = Names.column("--partition-by", each.column(), columns, Column::name);
            PartitionField field = new PartitionField(each.transform(), column.name());
            Type type = column.type();
            if (field.identity() && (type.floating() || type.kind() == Kind.BINARY || type.json())) {
                throw XferException.usage("--partition-by cannot name folders by " + column
                        + ". Choose text, an exact number, a boolean or a time.");
            }
            if (!field.identity()
                    && !DATED.contains(type.kind())
                    && !type.equals(new Type(Kind.STRING, type.precision(), 0))) {
                throw XferException.usage("--partition-by " + field
                        + " needs a date or a timestamp, but the column is written as " + type + ".");
            }
            boolean taken = fields.stream().anyMatch(other -> other.name().equalsIgnoreCase(field.name()))
                    || (!field.identity()
                            && columns.stream().anyMatch(other -> other.name().equalsIgnoreCase(field.name())));
            if (taken) {
                throw XferException.usage(
                        "--partition-by would give readers two columns named " + field.name() + ". Leave one out.");
            }
            fields.add(field);
        }
        if (PartitionField.without(fields, columns).isEmpty()) {
            throw XferException.usage("--partition-by names every column, which leaves none for the files.");
        }
        return fields;
    }

    /** The partitions' paths, by their numbers, each with a "/" at its end. */
    @Override
    public List<String> names() {
        return numbers.names();
    }

    @Override
    public int[] assign(Batch batch) {
        Vector[] cells = new Vector[sources.length];
        Arrays.setAll(cells, i -> fields.get(i).identity() ? batch.vectors[sources[i]] : starts(i, batch));
        return numbers.assign(cells, batch.rows);
    }

    /** The first day of each row's day, month or year. An instant's is that in UTC, so that no setting ever moves a row. */
    private Vector starts(int field, Batch batch) {
        Vector in = batch.vectors[sources[field]];
        Vector out = new Vector(batch.rows, batch.heap);
        Kind kind = columns.get(sources[field]).kind();
        PartitionField.Transform transform = fields.get(field).transform();
        for (int row = 0; row < batch.rows; row++) {
            if (in.states[row] == Vector.NULL) {
                out.setNull(row);
            } else if (in.states[row] == Vector.VERBATIM || kind == Kind.STRING) {
                parseDay(field, in, row, out);
            } else {
                out.set(
                        row,
                        kind == Kind.DATE ? in.values[row] : Math.floorDiv(in.values[row], Calendars.MICROS_PER_DAY));
            }
            if (out.states[row] == Vector.VALUE && transform != PartitionField.Transform.DAY) {
                LocalDate day = LocalDate.ofEpochDay(out.values[row]);
                out.values[row] -=
                        (transform == PartitionField.Transform.MONTH ? day.getDayOfMonth() : day.getDayOfYear()) - 1;
            }
        }
        return out;
    }

    /** A time that is kept as text starts with its day. One that has no day, such as infinity, goes where the NULLs do. */
    private void parseDay(int field, Vector in, int row, Vector out) {
        try {
            dates.parse(
                    in.heap.array, in.from(row), Math.min(in.to(row), in.from(row) + "yyyy-mm-dd".length()), out, row);
        } catch (BadValue e) {
            if (in.states[row] == Vector.VALUE) {
                throw refused(field, in.text(row), "does not start with a date");
            }
            out.setNull(row);
        }
        if (out.states[row] == Vector.VERBATIM) {
            out.setNull(row);
        }
    }

    private String path(Vector[] cells, int row) {
        StringBuilder path = new StringBuilder();
        for (int field = 0; field < cells.length; field++) {
            String value = text(field, cells[field], row);
            String name = PartitionPaths.folder(fields.get(field).name(), value);
            if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
                throw refused(field, requireNonNullElse(value, ""), "is too long for the name of a folder");
            }
            path.append(name).append('/');
        }
        return path.toString();
    }

    private @Nullable String text(int field, Vector cells, int row) {
        Type type = values.get(field).type();
        String text = new CellText(type, type.kind() == Kind.INSTANT ? Printer.utc() : Printer.of(type, ZoneOffset.UTC))
                .text(cells, row);
        if (text == null) {
            return null;
        }
        if (text.isEmpty()) {
            throw refused(field, text, "Hive takes for NULL in the name of a folder, and Spark refuses");
        }
        if (cells.states[row] == Vector.VERBATIM
                || (!type.inline() && !Arrays.equals(text.getBytes(UTF_8), cells.bytes(row)))) {
            throw refused(field, text, "no reader would get back from the name of a folder");
        }
        return switch (fields.get(field).transform()) {
            case IDENTITY, DAY -> text;
            case MONTH -> text.replaceFirst("-01( BC)?$", "$1");
            case YEAR -> text.replaceFirst("-01-01", "");
        };
    }

    private XferException refused(int field, String value, String reason) {
        return XferException.failed("Column " + fields.get(field).column() + " holds " + BadValue.show(value)
                + ", which " + reason + ". Turn it into another value in a --query, or partition by another column.");
    }
}
