package xfer.files.read;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.database.TargetColumn;
import xfer.api.file.Constant;
import xfer.api.file.SourceFile;
import xfer.api.pipeline.Demand;
import xfer.values.text.Names;

/** The columns that files' fields may go to. */
record TargetFields(List<TargetColumn> all, Demand.Choice choice) {

    boolean chosen() {
        return choice == Demand.Choice.LISTED;
    }

    List<Column> columns() {
        return all.stream().map(TargetColumn::column).toList();
    }

    String names() {
        return all.stream().map(TargetColumn::name).collect(joining(", "));
    }

    /** Some of the columns, as {@code --columns} takes them. */
    String listed(List<Integer> some) {
        return some.stream().map(target -> all.get(target).name()).collect(joining(","));
    }

    /** The index of the column that a file's name stands for, which Sqoop may have spelled as Java does. */
    Optional<Integer> find(String name) {
        return Names.findHeader(name, all, TargetColumn::name)
                .or(() -> Names.find(name, all, target -> Names.javaIdentifier(target.name())))
                .map(all::indexOf);
    }

    /** The ways in which fields may stand for the columns by position, the likeliest first. A file may leave out those that SELECT * does, or the generated ones. */
    List<List<Integer>> orders() {
        Set<TargetColumn.Trait> invisible = chosen() ? Set.of() : Set.of(TargetColumn.Trait.INVISIBLE);
        Set<TargetColumn.Trait> both = chosen()
                ? Set.of(TargetColumn.Trait.GENERATED)
                : Set.of(TargetColumn.Trait.INVISIBLE, TargetColumn.Trait.GENERATED);
        return Stream.of(invisible, both, Set.<TargetColumn.Trait>of(), Set.of(TargetColumn.Trait.GENERATED))
                .map(absent -> IntStream.range(0, all.size())
                        .filter(i -> Collections.disjoint(all.get(i).traits(), absent))
                        .boxed()
                        .toList())
                .toList();
    }

    List<Integer> widths() {
        return orders().stream().map(List::size).toList();
    }

    TargetFields without(List<Constant> constants) {
        Set<Integer> filled = constants.stream()
                .flatMap(constant -> find(constant.name()).stream())
                .collect(toSet());
        return new TargetFields(
                IntStream.range(0, all.size())
                        .filter(i -> !filled.contains(i))
                        .mapToObj(all::get)
                        .toList(),
                choice);
    }

    /**
     * The partition values that belong to these columns. DuckDB writes NULL in a path as the word NULL, which is taken for NULL
     * in every column but text.
     */
    List<Constant> forColumns(List<Constant> constants, String path) {
        List<Constant> meant = new ArrayList<>();
        for (Constant constant : constants) {
            find(constant.name()).map(all::get).ifPresent(target -> {
                boolean word = (path + "/").contains("/" + constant.name() + "=NULL/");
                if (word && target.column().kind() == Kind.STRING) {
                    throw XferException.failed(path + " has NULL for " + constant.name()
                            + ", which may be that word or no value. For no value, rename the folder to "
                            + constant.name() + "=__HIVE_DEFAULT_PARTITION__; for the word, to " + constant.name()
                            + "=%4EULL.");
                }
                meant.add(word ? new Constant(constant.name(), null) : constant);
            });
        }
        return meant;
    }

    /** Those of the values for which the file has no field of its own. */
    List<Constant> lacking(SourceFile file, List<Constant> constants) {
        List<Optional<Integer>> named =
                file.fields().stream().map(field -> find(field.name())).toList();
        boolean byName = !named.isEmpty()
                && (file.layout().dialect() == null
                        || named.stream().allMatch(Optional::isPresent)
                        || (chosen() && file.start().header() != null));
        return !byName && (widths().contains(file.fieldCount()) || file.fieldCount() > all.size())
                ? List.of()
                : constants.stream()
                        .filter(constant -> !named.contains(find(constant.name())))
                        .toList();
    }
}
