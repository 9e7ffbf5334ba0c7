package xfer.values.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import xfer.api.Tagged;
import xfer.api.file.Leniency;

class JsonTest {
    public sealed interface Shape extends Tagged {}

    public record Dot() implements Shape {}

    public record Group(List<Shape> members, Shape first, Set<Leniency> options) implements Shape {}

    @Test
    void aTaggedRecordComesBackAsItsOwnClass() throws IOException {
        Shape shape =
                new Group(List.of(new Dot(), new Group(List.of(), new Dot(), Set.of())), null, Set.of(Leniency.ROUND));
        assertThat(Json.read(Shape.class, Json.line(shape))).isEqualTo(shape);
    }

    public record Framed(Group inner, int width) implements Shape {}

    @Test
    void soDoesOneWhereItsOwnClassIsDeclared() throws IOException {
        Framed shape = new Framed(new Group(List.of(new Dot()), new Dot(), Set.of()), 7);
        assertThat(Json.read(Shape.class, Json.line(shape))).isEqualTo(shape);
        assertThat(Json.read(Framed.class, Json.line(shape))).isEqualTo(shape);
    }

    @Test
    void aTagCannotNameAnyOtherClass() {
        assertThatThrownBy(() -> Json.read(Shape.class, "{\"java.lang.Thread\":{}}"))
                .isInstanceOf(ClassCastException.class);
    }
}
