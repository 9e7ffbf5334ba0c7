package xfer.files.read;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.Run;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.database.TargetColumn;
import xfer.api.file.SourceFile;
import xfer.api.pipeline.Context;
import xfer.api.pipeline.Demand;
import xfer.api.pipeline.Plugins;
import xfer.values.text.Lists;

/** Which field of each file goes to which column: by name where the file's names are the table's, else in text by position. */
record FieldMapping(List<TargetColumn> loaded, List<SourceFile> files) {
    static FieldMapping of(List<SourceFile> files, TargetFields targets, Context context) {
        List<TargetColumn> all = targets.all();
        List<List<Integer>> perFile = files.stream()
                .map(file -> mapWithConstants(file, targets, context.run(), " Say which to load with --columns."))
                .toList();
        List<Integer> loaded = IntStream.range(0, all.size())
                .filter(target -> !all.get(target).is(TargetColumn.Trait.GENERATED)
                        && (files.isEmpty() || perFile.stream().anyMatch(mapping -> mapping.contains(target))))
                .boxed()
                .toList();
        List<SourceFile> mapped = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            SourceFile file = files.get(i);
            List<Integer> mapping = perFile.get(i);
            loaded.stream()
                    .filter(target -> lacks(file, mapping, target, context.plugins()))
                    .findFirst()
                    .ifPresent(target -> {
                        throw XferException.failed(file.path() + " has no field for column "
                                + all.get(target).name() + ", which other files have. Export it by itself.");
                    });
            mapped.add(file.mapped(mapping.stream()
                    .map(target -> target < 0 ? target : loaded.indexOf(target))
                    .toList()));
        }
        return new FieldMapping(
                loaded.stream()
                        .map(target -> files.isEmpty()
                                ? all.get(target)
                                : typed(
                                        all.get(target),
                                        files.get(0),
                                        perFile.get(0).indexOf(target)))
                        .toList(),
                mapped);
    }

    List<Column> columns() {
        return loaded.stream().map(TargetColumn::column).toList();
    }

    /** Maps a file onto all of the columns. */
    static SourceFile whole(SourceFile file, TargetFields targets, Context context) {
        List<Integer> mapping = mapWithConstants(file, targets, context.run(), "");
        if (IntStream.range(0, targets.all().size())
                .anyMatch(target -> lacks(file, mapping, target, context.plugins()))) {
            throw mismatch(file, targets, "");
        }
        return file.mapped(mapping);
    }

    /** Whether a file lacks a column that it has to have. In some formats a column can be added to a folder later, and is NULL in older files. */
    private static boolean lacks(SourceFile file, List<Integer> mapping, int target, Plugins plugins) {
        return file.fieldCount() > 0
                && !mapping.contains(target)
                && !plugins.format(file.layout()).addsColumns();
    }

    private static TargetColumn typed(TargetColumn target, SourceFile file, int field) {
        boolean keepsOwnType = target.is(TargetColumn.Trait.UNTYPED)
                && file.typed()
                && !file.layout().sqoopTypes()
                && field >= 0;
        return keepsOwnType
                ? new TargetColumn(
                        target.column().as(file.widened().fields().get(field).type()),
                        target.declaration(),
                        target.traits())
                : target;
    }

    private static List<Integer> mapWithConstants(SourceFile file, TargetFields targets, Run run, String advice) {
        List<Integer> constants = file.constants().stream()
                .map(constant -> targets.find(constant.name()).orElse(SourceFile.DROPPED))
                .toList();
        if (constants.contains(SourceFile.DROPPED) && !targets.chosen()) {
            throw mismatch(file.widened(), targets, advice);
        }
        TargetFields rest = targets.without(file.constants());
        List<Integer> fields = rest.all().isEmpty()
                ? Collections.nCopies(file.fieldCount(), SourceFile.DROPPED)
                : map(file, rest, run, advice);
        return Stream.concat(
                        fields.stream()
                                .map(target -> target < 0
                                        ? target
                                        : targets.all().indexOf(rest.all().get(target))),
                        constants.stream())
                .toList();
    }

    private static List<Integer> map(SourceFile file, TargetFields targets, Run run, String advice) {
        int count = targets.all().size();
        List<Integer> byName = file.fields().stream()
                .map(field -> field.name().isBlank()
                        ? SourceFile.EMPTY
                        : targets.find(field.name()).orElse(SourceFile.DROPPED))
                .toList();
        List<Integer> matched = byName.stream().filter(target -> target >= 0).toList();
        if (Set.copyOf(matched).size() < matched.size()) {
            throw XferException.failed(
                    file.path() + " names a column twice: " + names(file) + ". Rename or remove one.");
        }
        for (int target = 0; target < count; target++) {
            if (targets.all().get(target).is(TargetColumn.Trait.NAMED)
                    && !matched.contains(target)
                    && file.layout().dialect() != null
                    && file.fieldCount() > 0) {
                throw XferException.failed(
                        "--rename names \"" + targets.all().get(target).name() + "\", but " + file.path()
                                + " has no header with that name. Check its first line.");
            }
        }
        // As in Sqoop, --columns lists the fields of a text file that does not show their names.
        boolean listed = targets.chosen()
                && file.layout().format().equals("text")
                && file.start().header() == null
                && file.fieldCount() == count;
        if (!listed
                && !matched.isEmpty()
                && (targets.chosen() ? matched.size() == count : !byName.contains(SourceFile.DROPPED))) {
            return targets.chosen()
                    ? byName.stream()
                            .map(target -> Math.max(target, SourceFile.DROPPED))
                            .toList()
                    : byName;
        }
        if (file.fieldCount() == 0) {
            return List.of();
        }
        List<Integer> usual = targets.orders().get(0);
        List<Integer> byPosition = targets.orders().stream()
                .filter(order -> order.size() == file.fieldCount())
                .findFirst()
                .orElse(file.fields().isEmpty() ? Lists.concat(usual, List.of(SourceFile.EMPTY)) : usual);
        if (byPosition.size() != file.fieldCount()
                || (!listed
                        && IntStream.range(0, byName.size())
                                .anyMatch(i ->
                                        byName.get(i) >= 0 && !byName.get(i).equals(byPosition.get(i))))) {
            throw mismatch(
                    file,
                    targets,
                    matched.isEmpty() || advice.isEmpty()
                            ? advice
                            : " Rename them, or load those that match with --columns " + targets.listed(matched) + ".");
        }
        String renamed = IntStream.range(0, byName.size())
                .filter(i -> !byName.get(i).equals(byPosition.get(i)))
                .mapToObj(i -> file.fields().get(i).name() + " to "
                        + targets.all().get(byPosition.get(i)).name())
                .collect(joining(", "));
        if (!renamed.isEmpty() && file.layout().dialect() == null && targets.choice() == Demand.Choice.ALL) {
            throw mismatch(
                    file,
                    targets,
                    advice.isEmpty()
                            ? ""
                            : " To load them in this order, pass --columns " + targets.listed(byPosition) + ".");
        }
        if (!renamed.isEmpty() && targets.choice() != Demand.Choice.PARAMETERS) {
            run.notes().add("Fields went to columns of other names, by position: " + renamed + ".");
        }
        return byPosition;
    }

    private static XferException mismatch(SourceFile file, TargetFields targets, String advice) {
        return XferException.failed(file.path() + " has the fields " + names(file) + ", but the columns are "
                + targets.names() + "." + advice);
    }

    private static String names(SourceFile file) {
        return file.fields().stream().map(Column::name).collect(joining(", "));
    }
}
