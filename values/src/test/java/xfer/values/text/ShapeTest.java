package xfer.values.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import xfer.api.data.Column;
import xfer.api.data.Type;

class ShapeTest {
    @Test
    void shapesSurviveJson() throws IOException {
        for (Type type : List.of(Type.JSON, Type.UUID, Type.MAP, Type.list(Type.list(Type.decimal(9, 2))))) {
            Column column = new Column("c", type, "t");
            assertEquals(column, Json.read(Column.class, Json.line(column)));
        }
    }

    @Test
    void aPlainTypeHasNoKeyForAShape() throws IOException {
        String stored = "{\"kind\":\"STRING\",\"precision\":0,\"scale\":0}";
        assertEquals(stored, Json.line(Type.STRING));
        assertEquals(Type.STRING, Json.read(Type.class, stored));
    }
}
