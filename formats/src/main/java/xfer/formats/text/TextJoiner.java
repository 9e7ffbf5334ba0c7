package xfer.formats.text;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.file.FileFormat;
import xfer.api.file.Joiner;
import xfer.api.file.Layout;
import xfer.api.file.TextDialect;
import xfer.formats.codec.Codec;

/** Joins files of lines under one header. Compressed pieces follow each other as they are, like the members of a gzip file. */
final class TextJoiner implements Joiner {
    private final FileFormat format;
    private final List<Column> columns;
    private final Layout layout;
    private final OutputStream out;
    private boolean started;

    TextJoiner(FileFormat format, OutputStream out, List<Column> columns, Layout layout) throws IOException {
        // Most readers of zlib stop after its first stream, so that codec alone packs the joined text.
        boolean whole = Codec.of(layout) == Codec.DEFLATE;
        this.format = format;
        this.columns = columns;
        this.layout = whole ? layout.compressed(null) : layout;
        this.out = (whole ? Codec.DEFLATE : Codec.NONE).compressing(out);
    }

    @Override
    public Layout pieces() {
        TextDialect dialect = layout.dialect();
        return Layout.of(layout.format(), dialect == null ? null : dialect.withoutHeader(), layout.zone(), false)
                .compressed(layout.codec());
    }

    @Override
    public void add(Bytes piece) throws IOException {
        if (!started && layout.dialect() != null && layout.dialect().header()) {
            start();
        }
        started = true;
        out.write(piece.array, 0, piece.length);
    }

    /** A file with no rows is the header, if there is one. */
    private void start() throws IOException {
        format.writer(out, columns, layout, 0).finish();
    }

    @Override
    public void finish() throws IOException {
        if (!started) {
            start();
        }
        out.close();
    }
}
