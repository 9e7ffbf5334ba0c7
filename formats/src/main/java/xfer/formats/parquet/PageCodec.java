package xfer.formats.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;
import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.formats.codec.Codec;

/** Compresses pages. Parquet's own codec factory would load Hadoop. Serves one thread. */
final class PageCodec implements BytesInputCompressor {
    private static final int ZSTD_LEVEL = 3;

    private final CompressionCodecName name;
    private final Sink raw = new Sink();
    private final Bytes packed = new Bytes(0);

    private PageCodec(CompressionCodecName name) {
        this.name = name;
    }

    static PageCodec of(Codec codec) {
        return new PageCodec(
                switch (codec) {
                    case NONE -> CompressionCodecName.UNCOMPRESSED;
                    case GZIP, DEFLATE -> CompressionCodecName.GZIP;
                    case LZ4 -> CompressionCodecName.LZ4_RAW;
                    case BZIP2, XZ ->
                        throw XferException.usage("Parquet has no bzip2 codec. Choose snappy, zstd, gzip or lz4.");
                    case SNAPPY -> CompressionCodecName.SNAPPY;
                    case ZSTD -> CompressionCodecName.ZSTD;
                });
    }

    /** The result is valid until the next call. */
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        if (name == CompressionCodecName.UNCOMPRESSED) {
            return page;
        }
        if (name == CompressionCodecName.GZIP) {
            ByteArrayOutputStream zipped = new ByteArrayOutputStream();
            try (OutputStream out = Codec.GZIP.compressing(zipped)) {
                page.writeAllTo(out);
            }
            return BytesInput.from(zipped);
        }
        raw.reset();
        page.writeAllTo(raw);
        if (name == CompressionCodecName.SNAPPY) {
            byte[] out = packed.reserve(Snappy.maxCompressedLength(raw.size()));
            return BytesInput.from(out, 0, Snappy.compress(raw.array(), 0, raw.size(), out, 0));
        }
        if (name == CompressionCodecName.LZ4_RAW) {
            Lz4Compressor lz4 = new Lz4Compressor();
            byte[] out = packed.reserve(lz4.maxCompressedLength(raw.size()));
            return BytesInput.from(out, 0, lz4.compress(raw.array(), 0, raw.size(), out, 0, out.length));
        }
        byte[] out = packed.reserve(Zstd.compressBound(raw.size()));
        return BytesInput.from(
                out, 0, (int) Zstd.compressByteArray(out, 0, out.length, raw.array(), 0, raw.size(), ZSTD_LEVEL));
    }

    /** Unpacks the rest of the body, which must come to the given size. */
    static byte[] decompress(CompressionCodec codec, byte[] body, int from, int size) throws IOException {
        byte[] page = new byte[size];
        int length = body.length - from;
        long unpacked =
                switch (codec) {
                    case UNCOMPRESSED -> new ByteArrayInputStream(body, from, length).readNBytes(page, 0, size);
                    // The library does not check that the output fits.
                    case SNAPPY ->
                        Snappy.uncompressedLength(body, from, length) == size
                                ? Snappy.uncompress(body, from, length, page, 0)
                                : -1;
                    case ZSTD -> Zstd.decompressByteArray(page, 0, size, body, from, length);
                    case LZ4_RAW -> new Lz4Decompressor().decompress(body, from, length, page, 0, size);
                    case LZ4 -> olderLz4(body, from, page);
                    case GZIP -> fill(page, Codec.GZIP.decompressing(new ByteArrayInputStream(body, from, length)));
                    case BROTLI -> fill(page, new BrotliInputStream(new ByteArrayInputStream(body, from, length)));
                    case LZO ->
                        throw new IOException(
                                "xfer does not read its " + codec + " compression. Write it with snappy, zstd or gzip");
                };
        if (unpacked != size) {
            throw new IOException("a page is damaged");
        }
        return page;
    }

    private static int fill(byte[] page, InputStream unpacking) throws IOException {
        try (unpacking) {
            return unpacking.readNBytes(page, 0, page.length);
        }
    }

    /** Under this name parquet-java writes Hadoop's frames, and some others wrote a bare block. Only trying tells them apart. */
    private static int olderLz4(byte[] body, int from, byte[] page) {
        Lz4Decompressor lz4 = new Lz4Decompressor();
        try {
            ByteBuffer frames = ByteBuffer.wrap(body).position(from);
            int done = 0;
            while (done < page.length) {
                for (long end = done + Integer.toUnsignedLong(frames.getInt()); done < end; ) {
                    int length = frames.getInt();
                    done += lz4.decompress(body, frames.position(), length, page, done, page.length - done);
                    frames.position(frames.position() + length);
                }
            }
            return done;
        } catch (MalformedInputException | IllegalArgumentException | BufferUnderflowException notFramed) {
            return lz4.decompress(body, from, body.length - from, page, 0, page.length);
        }
    }

    @Override
    public CompressionCodecName getCodecName() {
        return name;
    }

    @Override
    public void release() {}

    private static final class Sink extends ByteArrayOutputStream {
        byte[] array() {
            return buf;
        }
    }
}
