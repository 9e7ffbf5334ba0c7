package xfer.formats.avro;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.file.CodecFactory;
import org.xerial.snappy.Snappy;
import xfer.api.XferException;
import xfer.formats.codec.Codec;
import xfer.values.text.Failures;

/** A codec as Avro frames it. Blocks are unpacked here, since the library has only one size limit for the whole process. */
record BlockCodec(Codec codec) {

    BlockCodec {
        if (codec == Codec.LZ4) {
            throw XferException.usage("Avro has no lz4 codec. Choose deflate, snappy, zstd or bzip2.");
        }
    }

    /** Unpacks a block, to no more than so many bytes. */
    @FunctionalInterface
    interface Unpacker {
        byte[] decompress(byte[] block, int limit) throws IOException;
    }

    static Unpacker named(String name) throws IOException {
        if (name.equals("xz")) {
            return Codec.XZ::decompress;
        }
        if (!name.matches("null|deflate|snappy|bzip2|zstandard")) {
            throw new IOException("xfer does not read its " + name
                    + " compression. Write it with deflate, snappy, zstandard or bzip2");
        }
        return new BlockCodec(Codec.named(name))::decompress;
    }

    CodecFactory factory() {
        return switch (codec) {
            case GZIP, DEFLATE -> CodecFactory.deflateCodec(Codec.ZLIB_LEVEL);
            case SNAPPY -> CodecFactory.snappyCodec();
            case BZIP2 -> CodecFactory.bzip2Codec();
            case ZSTD -> CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL);
            case NONE, LZ4, XZ -> CodecFactory.nullCodec();
        };
    }

    private byte[] decompress(byte[] block, int limit) throws IOException {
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
            CRC32 crc = new CRC32();
            crc.update(plain);
            if ((int) crc.getValue() == ByteBuffer.wrap(block).getInt(length)) {
                return plain;
            }
        }
        throw new IOException("a block fails its checksum");
    }
}
