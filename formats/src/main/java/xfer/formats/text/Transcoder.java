package xfer.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import xfer.values.process.BufferStream;

/** Text in another encoding, as a stream of UTF-8. Bytes that are not of that encoding are an error. */
final class Transcoder extends BufferStream {
    private final BufferedReader reader;
    private final String encoding;
    private final char[] characters = new char[32 << 10];
    private InputStream pending = InputStream.nullInputStream();

    Transcoder(InputStream in, Charset charset) {
        this.reader = new BufferedReader(new InputStreamReader(in, charset.newDecoder()));
        this.encoding = charset.name();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (pending.available() == 0) {
            try {
                int count = reader.read(characters, 0, characters.length - 1);
                if (count < 0) {
                    return -1;
                }
                if (Character.isHighSurrogate(characters[count - 1])) {
                    characters[count++] = (char) reader.read();
                }
                pending = new ByteArrayInputStream(new String(characters, 0, count).getBytes(UTF_8));
            } catch (CharacterCodingException e) {
                throw new IOException("it is not " + encoding + " text. Check --encoding", e);
            }
        }
        return pending.read(into, offset, length);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
