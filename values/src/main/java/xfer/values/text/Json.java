package xfer.values.text;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Records to JSON and back: plans, manifests and reports. */
public final class Json {
    private static final JSON MAPPER = JSON.builder()
            .enable(JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
            .register(new Tags())
            .build();

    private Json() {}

    public static String line(Object value) {
        return write(MAPPER, value);
    }

    public static String pretty(Object value) {
        return write(MAPPER.with(JSON.Feature.PRETTY_PRINT_OUTPUT), value);
    }

    /** Indented JSON, with the function applied to each string in it. */
    public static String pretty(Map<String, ?> value, UnaryOperator<String> texts) {
        try {
            return pretty(requireNonNull(changed(readMap(line(value)), texts)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static @Nullable Object changed(@Nullable Object value, UnaryOperator<String> texts) {
        if (value instanceof Map<?, ?> fields) {
            Map<Object, @Nullable Object> all = new LinkedHashMap<>();
            fields.forEach((name, field) -> all.put(name, changed(field, texts)));
            return all;
        }
        return value instanceof List<?> list
                ? list.stream().map(item -> changed(item, texts)).toList()
                : value instanceof String text ? texts.apply(text) : value;
    }

    /** A text that is the same for two documents if they mean the same. What is not JSON stays as it is. */
    public static String canonical(String json) {
        try (JsonParser parser = MAPPER.createParser(json)) {
            String canonical = canonical(
                    MAPPER.with(JSON.Feature.USE_BIG_DECIMAL_FOR_FLOATS).anyFrom(parser));
            return parser.nextToken() == null ? canonical : json;
        } catch (IOException e) {
            return json;
        }
    }

    private static String canonical(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            return fields.entrySet().stream()
                    .map(field -> canonical(field.getKey()) + ": " + canonical(field.getValue()))
                    .sorted()
                    .collect(joining(", ", "{", "}"));
        }
        if (value instanceof List<?> items) {
            return items.stream().map(Json::canonical).collect(joining(", ", "[", "]"));
        }
        return value instanceof Number
                ? new BigDecimal(value.toString()).stripTrailingZeros().toString()
                : value instanceof String ? line(value) : String.valueOf(value);
    }

    public static <T> T read(Class<T> type, String json) throws IOException {
        return MAPPER.beanFrom(type, json);
    }

    /** Empty if the text was cut short, or is of a form that this xfer does not know. */
    public static <T> Optional<T> readIfWhole(Class<T> type, String json) {
        try {
            return Optional.ofNullable(read(type, json));
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    public static Map<String, Object> readMap(String json) throws IOException {
        return MAPPER.mapFrom(json);
    }

    private static String write(JSON mapper, Object value) {
        try {
            return mapper.asString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
