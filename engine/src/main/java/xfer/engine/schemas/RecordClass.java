package xfer.engine.schemas;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.file.DialectFlags;
import xfer.api.file.TextDialect;
import xfer.values.text.Failures;

/** The columns and the delimiters of a generated record class. Its bytes are read, and none of its code is run. */
public record RecordClass(List<Column> columns, DialectFlags dialect) {
    private static final int DELIMITER_VALUES = 5;

    public static RecordClass read(String jar, String name) {
        ClassNode type = new ClassNode();
        try (ZipFile zip = new ZipFile(jar)) {
            ZipEntry entry = zip.getEntry(name.replace('.', '/') + ".class");
            if (entry == null) {
                throw XferException.failed(jar + " has no class " + name + ". Check --class-name.");
            }
            new ClassReader(zip.getInputStream(entry)).accept(type, ClassReader.SKIP_DEBUG);
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw XferException.failed("Cannot read --jar-file " + jar + ": " + Failures.reason(e), e);
        }
        List<Column> columns = type.fields.stream()
                .filter(field -> field.access == Opcodes.ACC_PRIVATE)
                .flatMap(field ->
                        JavaTypes.of(field.desc.replace("[B", "BytesWritable").replaceAll(".*/|;", ""))
                                .map(own -> new Column(field.name, own, ""))
                                .stream())
                .toList();
        return new RecordClass(
                columns,
                type.methods.stream()
                        .flatMap(method -> Stream.of(method.instructions.toArray()))
                        .filter(step -> step.getOpcode() != Opcodes.GETFIELD
                                && step.getOpcode() != Opcodes.GETSTATIC
                                && step instanceof FieldInsnNode field
                                && field.name.equals("__outputDelimiters"))
                        .findFirst()
                        .map(RecordClass::delimiters)
                        .orElse(DialectFlags.NONE));
    }

    /** The constants before the constructor's call: field, record, quote, escape, and whether quotes are required. */
    private static DialectFlags delimiters(AbstractInsnNode store) {
        String[] values = new String[DELIMITER_VALUES];
        AbstractInsnNode step = store.getPrevious();
        for (int i = DELIMITER_VALUES - 1; i >= 0; i--) {
            step = step.getPrevious();
            int value = step instanceof IntInsnNode pushed ? pushed.operand : step.getOpcode() - Opcodes.ICONST_0;
            values[i] = value == 0 ? null : Character.toString(value);
        }
        return new DialectFlags(
                values[0],
                values[1],
                values[2] == null
                        ? null
                        : values[4] == null ? TextDialect.Quoting.OPTIONAL : TextDialect.Quoting.ALWAYS,
                values[2],
                values[3],
                null,
                null);
    }
}
