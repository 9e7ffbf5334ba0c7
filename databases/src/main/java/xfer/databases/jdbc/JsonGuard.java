package xfer.databases.jdbc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import xfer.api.data.BadValue;
import xfer.api.data.Conventions;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.data.Vector;
import xfer.api.database.Guard;

/** For a type that parses JSON and stores what it found. What is not JSON at all is left for the server to refuse. */
public record JsonGuard(boolean exactNumbers) implements Guard {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    @Override
    public void check(Vector cells, int row, Conventions conventions) {
        if (cells.states[row] != Vector.VALUE) {
            return;
        }
        try (JsonParser parser =
                JSON.createParser(cells.heap.array, cells.from(row), cells.to(row) - cells.from(row))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (!exactNumbers && token.isNumeric() && !fitsAnInteger(parser)) {
                    Guards.fits(Type.of(Kind.DOUBLE), parser.getText(), cells, conventions);
                }
            }
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).startsWith("Duplicate field")) {
                throw new BadValue("has a key twice, of which the database would keep one");
            }
        }
    }

    private static boolean fitsAnInteger(JsonParser parser) throws IOException {
        return parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                && (parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                        || (parser.getBigIntegerValue().signum() > 0
                                && parser.getBigIntegerValue().bitLength() <= Long.SIZE));
    }
}
