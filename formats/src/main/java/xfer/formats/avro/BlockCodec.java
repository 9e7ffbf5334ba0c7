package xfer.formats.avro;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.xerial.snappy.Snappy;
import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.formats.cells.Cursor;
import xfer.formats.codec.Codec;
import xfer.values.text.Failures;

/** A codec as Avro frames it. */
record BlockCodec(Codec codec) {
    BlockCodec {
        if (codec == Codec.LZ4) {
            throw XferException.usage("Avro has no lz4 codec. Choose deflate, snappy, zstd or bzip2.");
        }
    }

    static BlockCodec named(String name) throws IOException {
        if (!name.matches("null|deflate|snappy|bzip2|zstandard")) {
            throw new IOException("xfer does not read its " + name
                    + " compression. Write it with deflate, snappy, zstandard or bzip2");
        }
        return new BlockCodec(Codec.named(name));
    }

    String name() {
        return switch (codec) {
            case NONE -> "null";
            case GZIP, DEFLATE -> "deflate";
            case ZSTD -> "zstandard";
            default -> codec.name().toLowerCase(Locale.ROOT);
        };
    }

    Bytes compress(Bytes block) throws IOException {
        if (codec == Codec.NONE) {
            return block;
        }
        Bytes packed = new Bytes(0);
        if (codec == Codec.SNAPPY) {
            packed.length = Snappy.compress(
                    block.array, 0, block.length, packed.reserve(Snappy.maxCompressedLength(block.length)), 0);
            Cursor.addBigEndian(checksum(block.array, block.length), Integer.BYTES, packed);
        } else if (name().equals("deflate")) {
            ByteArrayOutputStream deflated = new ByteArrayOutputStream();
            try (OutputStream out = Codec.deflating(deflated, true)) {
                out.write(block.array, 0, block.length);
            }
            packed.add(deflated.toByteArray());
        } else {
            packed.add(codec.compress(block));
        }
        return packed;
    }

    byte[] decompress(byte[] block, int limit) throws IOException {
        if (codec == Codec.DEFLATE) {
            Inflater bare = new Inflater(true);
            try {
                return Codec.whole(new InflaterInputStream(new ByteArrayInputStream(block), bare, 8192), limit);
            } finally {
                bare.end();
            }
        }
        if (codec != Codec.SNAPPY) {
            return codec.decompress(block, limit);
        }
        int length = block.length - Integer.BYTES;
        if (length > 0 && Snappy.isValidCompressedBuffer(block, 0, length)) {
            int size = Snappy.uncompressedLength(block, 0, length);
            if (size < 0 || size > limit) {
                throw Failures.tooLarge("a block", limit);
            }
            byte[] plain = new byte[size];
            Snappy.uncompress(block, 0, length, plain, 0);
            if (checksum(plain, plain.length) == ByteBuffer.wrap(block).getInt(length)) {
                return plain;
            }
        }
        throw new IOException("a block fails its checksum");
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
