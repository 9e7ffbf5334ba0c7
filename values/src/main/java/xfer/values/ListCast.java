package xfer.values;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import xfer.api.data.BadValue;
import xfer.api.data.Bytes;
import xfer.api.data.Conventions;
import xfer.api.data.Type;
import xfer.api.data.Vector;

/** Spells a list in JSON, with its elements in another type. Serves one thread. */
final class ListCast implements Cast, Parser {
    private final ListElements elements;
    private final CellText shown;
    private final @Nullable Cast cast;
    private final JsonCells json;
    private final Vector element = new Vector(1, new Bytes(64));

    ListCast(Type from, Type to, Conventions conventions) {
        this.elements = new ListElements(from, conventions);
        this.shown = new CellText(from, conventions.zone());
        this.cast = from.equals(to) ? null : Cast.of(from, to, conventions.plain());
        this.json = new JsonCells(to);
    }

    @Override
    public void apply(Vector in, int inRow, Vector out, int outRow) {
        parse(in.heap.array, in.from(inRow), in.to(inRow), out, outRow);
    }

    @Override
    public void parse(byte[] in, int from, int to, Vector out, int row) {
        int start = out.heap.length;
        append(in, from, to, out.heap);
        out.setTail(row, start);
        for (Vector own : List.of(element, elements.cells())) {
            out.rounded += own.rounded;
            own.rounded = 0;
        }
    }

    void append(byte[] in, int from, int to, Bytes out) {
        elements.clear();
        int count = elements.add(in, from, to);
        Vector cells = elements.cells();
        out.add('[');
        for (int i = 0; i < count; i++) {
            if (i > 0) {
                out.add(',');
            }
            if (cast == null || cells.states[i] == Vector.NULL) {
                json.append(cells, i, out);
            } else {
                element.heap.clear();
                try {
                    cast.apply(cells, i, element, 0);
                } catch (BadValue e) {
                    throw e.inside(requireNonNull(shown.text(cells, i)));
                }
                json.append(element, 0, out);
            }
        }
        out.add(']');
    }
}
