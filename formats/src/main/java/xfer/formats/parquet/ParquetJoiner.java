package xfer.formats.parquet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.api.file.FileFormat;
import xfer.api.file.Joiner;
import xfer.api.file.Layout;

/** Puts the row groups of many files under one footer. Their page indexes are left out, since those hold positions. */
final class ParquetJoiner implements Joiner {
    private static final int START = ParquetFormat.MAGIC.length;

    private final OutputStream out;
    private final Layout layout;
    private final FileMetaData whole;
    private long position = START;

    ParquetJoiner(FileFormat format, OutputStream out, List<Column> columns, Layout layout) throws IOException {
        ByteArrayOutputStream empty = new ByteArrayOutputStream();
        format.writer(empty, columns, layout, 0).finish();
        this.out = out;
        this.layout = layout;
        this.whole = footer(empty.toByteArray(), empty.size());
        out.write(ParquetFormat.MAGIC);
    }

    private static FileMetaData footer(byte[] file, int size) throws IOException {
        int end = size - START - Integer.BYTES;
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
        return Util.readFileMetaData(new ByteArrayInputStream(file, end - length, length));
    }

    @Override
    public Layout pieces() {
        return layout;
    }

    @Override
    public void add(Bytes piece) throws IOException {
        for (RowGroup group : footer(piece.array, piece.length).getRow_groups()) {
            long shift = position - group.getFile_offset();
            out.write(piece.array, (int) group.getFile_offset(), (int) group.getTotal_compressed_size());
            group.getColumns().forEach(chunk -> move(chunk, shift));
            group.setFile_offset(position).unsetOrdinal();
            position += group.getTotal_compressed_size();
            whole.setNum_rows(whole.getNum_rows() + group.getNum_rows()).addToRow_groups(group);
        }
    }

    private static void move(ColumnChunk chunk, long shift) {
        ColumnMetaData pages = chunk.getMeta_data();
        pages.setData_page_offset(pages.getData_page_offset() + shift);
        if (pages.isSetDictionary_page_offset()) {
            pages.setDictionary_page_offset(pages.getDictionary_page_offset() + shift);
        }
        chunk.unsetColumn_index_offset();
        chunk.unsetColumn_index_length();
        chunk.unsetOffset_index_offset();
        chunk.unsetOffset_index_length();
    }

    @Override
    public void finish() throws IOException {
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(whole, footer);
        footer.writeTo(out);
        out.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footer.size())
                .array());
        out.write(ParquetFormat.MAGIC);
    }
}
