package xfer.codegen;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import xfer.api.database.Description;
import xfer.values.text.Names;

/** The classes to generate, with names that Java allows and that differ from each other. */
record Model(Description source, String packageName, String record, List<Property> properties) {
    /** One column. Its accessors are named as Sqoop's, after the property; only the field may have to differ. */
    record Property(Description.Field column, String name, String field, JavaType type) {
        String getter() {
            return "get_" + name;
        }

        String setter() {
            return "set_" + name;
        }

        /** The statement that makes a value the parameter with this index. */
        String bind(int index, String value) {
            return "statement.setObject(" + index + ", " + value
                    + (column.untypedText() ? ", «java.sql.Types».OTHER);" : ");");
        }
    }

    static Model of(Description source, @Nullable String className, @Nullable String packageName) {
        String full = Names.className(
                className != null
                        ? className
                        : (packageName == null ? "" : packageName + ".")
                                + source.name().replace('.', '_'));
        Set<String> names = new HashSet<>();
        // A field of one of these names would hide a package or a constant.
        Set<String> fields = new HashSet<>(Set.of("java", "org", "NAMES"));
        List<Property> properties = new ArrayList<>();
        for (Description.Field column : source.fields()) {
            String name = Names.unique(Names.javaIdentifier(column.column().name()), names);
            properties.add(new Property(
                    column,
                    name,
                    Names.unique(name.replaceFirst("^__?$", "___"), fields),
                    JavaType.of(column.column().kind())));
        }
        int dot = full.lastIndexOf('.');
        return new Model(source, full.substring(0, Math.max(0, dot)), full.substring(dot + 1), properties);
    }

    String dao() {
        return record + "Dao";
    }

    List<Property> key() {
        List<Property> key = source.primaryKey().stream()
                .flatMap(name -> properties.stream()
                        .filter(property -> property.column().column().name().equals(name)))
                .toList();
        return key.size() == source.primaryKey().size() ? key : List.of();
    }

    /** The code for each property, joined. */
    String each(Function<Property, String> code, String separator) {
        return properties.stream().map(code).collect(joining(separator));
    }

    /** The statements that fill a record from the current row of a result. */
    String fromRow(Function<Property, String> assignment) {
        return IntStream.range(0, properties.size())
                .mapToObj(i -> assignment
                        .apply(properties.get(i))
                        .replace("@", properties.get(i).type().fromRow(i + 1)))
                .collect(joining("\n"));
    }

    static String bindAll(List<Property> properties, Function<Property, String> value) {
        return IntStream.range(0, properties.size())
                .mapToObj(i -> properties.get(i).bind(i + 1, value.apply(properties.get(i))))
                .collect(joining("\n"));
    }
}
