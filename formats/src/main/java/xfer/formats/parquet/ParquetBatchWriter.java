package xfer.formats.parquet;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Batch;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.file.BatchWriter;
import xfer.values.Misfits;
import xfer.values.Uuids;

/** Writes batches a column at a time, and closes a row group whenever its pages fill the memory budget. */
final class ParquetBatchWriter implements BatchWriter {
    private static final LogicalTypeAnnotation.TimeUnit MICROS = LogicalTypeAnnotation.TimeUnit.MICROS;
    private static final int MAX_PAGE = 1 << 20;
    private static final int MIN_PAGE = 8 << 10;

    private final MessageType schema;
    private final ParquetFileWriter file;
    private final Positioned out;
    private final PageCodec codec;
    private final long memory;
    private final Map<String, String> metadata;
    private final ColumnEncoder[] encoders;
    private @Nullable ColumnChunkPageWriteStore group;
    private long groupRows;

    ParquetBatchWriter(
            OutputStream stream, List<Column> columns, PageCodec codec, long memory, Map<String, String> metadata)
            throws IOException {
        this(stream, columns, columns.stream().map(ParquetBatchWriter::field).toList(), codec, memory, metadata);
    }

    /** Each column is stored as the field at its index. */
    ParquetBatchWriter(
            OutputStream stream,
            List<Column> columns,
            List<org.apache.parquet.schema.Type> fields,
            PageCodec codec,
            long memory,
            Map<String, String> metadata)
            throws IOException {
        this.metadata = metadata;
        this.schema = new MessageType("xfer", fields);
        this.codec = codec;
        this.memory = memory;
        int pageBytes = (int) Math.max(MIN_PAGE, Math.min(MAX_PAGE, memory / 4 / columns.size()));
        List<ColumnDescriptor> leaves = schema.getColumns();
        this.encoders = new ColumnEncoder[columns.size()];
        Arrays.setAll(encoders, i -> new ColumnEncoder(columns.get(i), leaves.get(i), pageBytes));
        this.out = new Positioned(stream);
        this.file = new ParquetFileWriter(
                out,
                schema,
                ParquetFileWriter.Mode.CREATE,
                memory,
                0,
                null,
                ParquetProperties.builder().build());
        file.start();
    }

    private static org.apache.parquet.schema.Type field(Column column) {
        Misfits.requireFlat(column, "Parquet");
        Type element = column.type().element();
        return element == null
                ? primitive(column.name(), column.type(), Repetition.OPTIONAL)
                : Types.optionalList()
                        .element(primitive("element", element, Repetition.OPTIONAL))
                        .named(column.name());
    }

    static PrimitiveType primitive(String name, Type type, Repetition repetition) {
        return (switch (type.kind()) {
                    case BOOLEAN -> Types.primitive(PrimitiveTypeName.BOOLEAN, repetition);
                    case FLAG, INT -> Types.primitive(PrimitiveTypeName.INT32, repetition);
                    case LONG -> Types.primitive(PrimitiveTypeName.INT64, repetition);
                    case FLOAT -> Types.primitive(PrimitiveTypeName.FLOAT, repetition);
                    case DOUBLE -> Types.primitive(PrimitiveTypeName.DOUBLE, repetition);
                    case DECIMAL ->
                        (type.inline()
                                        ? Types.primitive(
                                                type.precision() <= 9
                                                        ? PrimitiveTypeName.INT32
                                                        : PrimitiveTypeName.INT64,
                                                repetition)
                                        : Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                                                .length(WideDecimals.width(type.precision())))
                                .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
                    case DATE ->
                        Types.primitive(PrimitiveTypeName.INT32, repetition).as(LogicalTypeAnnotation.dateType());
                    case TIME ->
                        Types.primitive(PrimitiveTypeName.INT64, repetition)
                                .as(LogicalTypeAnnotation.timeType(false, MICROS));
                    case TIMESTAMP, INSTANT ->
                        Types.primitive(PrimitiveTypeName.INT64, repetition)
                                .as(LogicalTypeAnnotation.timestampType(type.kind() == Kind.INSTANT, MICROS));
                    case STRING ->
                        type.equals(Type.UUID)
                                ? Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                                        .length(Uuids.BYTES)
                                        .as(LogicalTypeAnnotation.uuidType())
                                : Types.primitive(PrimitiveTypeName.BINARY, repetition)
                                        .as(
                                                type.json()
                                                        ? LogicalTypeAnnotation.jsonType()
                                                        : LogicalTypeAnnotation.stringType());
                    case BINARY -> Types.primitive(PrimitiveTypeName.BINARY, repetition);
                })
                .named(name);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        if (group == null) {
            group = new ColumnChunkPageWriteStore(
                    codec,
                    schema,
                    HeapByteBufferAllocator.getInstance(),
                    ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH);
            for (int column = 0; column < encoders.length; column++) {
                encoders[column].startChunk(
                        group.getPageWriter(schema.getColumns().get(column)));
            }
        }
        long buffered = 0;
        for (int column = 0; column < encoders.length; column++) {
            encoders[column].add(batch.vectors[column], batch.rows);
            buffered += encoders[column].buffered();
        }
        groupRows += batch.rows;
        if (buffered >= memory) {
            endGroup();
        }
    }

    private void endGroup() throws IOException {
        if (group != null) {
            for (ColumnEncoder encoder : encoders) {
                encoder.endChunk();
            }
            file.startBlock(groupRows);
            group.flushToFileWriter(file);
            file.endBlock();
            group.close();
        }
        group = null;
        groupRows = 0;
    }

    @Override
    public void finish() throws IOException {
        endGroup();
        file.end(metadata);
    }

    /** Those of the finished file. */
    List<BlockMetaData> groups() {
        return file.getFooter().getBlocks();
    }

    /** The stream, as the file that Parquet wants to open. */
    private static final class Positioned extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Positioned(OutputStream out) {
            this.out = new BufferedOutputStream(out, 64 << 10);
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int oneByte) throws IOException {
            out.write(oneByte);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            out.flush();
        }
    }
}
