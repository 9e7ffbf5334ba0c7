package xfer.formats.parquet;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import xfer.api.XferException;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.file.Storage;

/**
 * A column of a Parquet file that any program wrote, and its type in xfer's terms.
 *
 * @param nanosPerUnit of a time or a timestamp
 */
record StoredColumn(SchemaElement element, Column column, int nanosPerUnit, boolean unsigned) {
    static StoredColumn of(SchemaElement element, Storage.Entry file) {
        if (!element.isSetType() || element.getRepetition_type() == FieldRepetitionType.REPEATED) {
            throw XferException.failed("Column " + element.getName() + " of " + file.path()
                    + " is a list, a map or a struct. Flatten it, or write it as JSON text.");
        }
        LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
        String converted =
                element.isSetConverted_type() ? element.getConverted_type().name() : "";
        boolean unsigned = converted.startsWith("UINT") || (logical.isSetINTEGER() && !logical.getINTEGER().isSigned);
        org.apache.parquet.format.TimeUnit unit = logical.isSetTIMESTAMP()
                ? logical.getTIMESTAMP().getUnit()
                : logical.isSetTIME() ? logical.getTIME().getUnit() : null;
        int nanos = unit != null && unit.isSetNANOS()
                ? 1
                : (unit != null ? unit.isSetMILLIS() : converted.endsWith("MILLIS")) ? 1_000_000 : 1000;
        Type type;
        if (element.getConverted_type() == ConvertedType.DECIMAL || logical.isSetDECIMAL()) {
            type = logical.isSetDECIMAL()
                    ? Type.decimal(
                            logical.getDECIMAL().getPrecision(),
                            logical.getDECIMAL().getScale())
                    : Type.decimal(element.getPrecision(), element.getScale());
        } else if (logical.isSetTIMESTAMP() || converted.startsWith("TIMESTAMP")) {
            type = Type.of(
                    logical.isSetTIMESTAMP() && !logical.getTIMESTAMP().isAdjustedToUTC
                            ? Kind.TIMESTAMP
                            : Kind.INSTANT);
        } else if (logical.isSetTIME() || converted.startsWith("TIME")) {
            type = Type.of(Kind.TIME);
        } else if (logical.isSetDATE() || converted.equals("DATE")) {
            type = Type.of(Kind.DATE);
        } else if (logical.isSetSTRING()
                || logical.isSetUUID()
                || logical.isSetJSON()
                || converted.matches("UTF8|ENUM|JSON")) {
            type = Type.STRING;
        } else if (converted.equals("INTERVAL") || logical.isSetFLOAT16()) {
            throw XferException.failed("Column " + element.getName() + " of " + file.path()
                    + " is an interval or a half float. Write it as text or as a number.");
        } else {
            type = switch (element.getType()) {
                case BOOLEAN -> Type.of(Kind.BOOLEAN);
                case INT32 -> Type.of(unsigned ? Kind.LONG : Kind.INT);
                case INT64 -> unsigned ? Type.decimal(20, 0) : Type.of(Kind.LONG);
                case INT96 -> Type.of(Kind.INSTANT);
                case FLOAT -> Type.of(Kind.FLOAT);
                case DOUBLE -> Type.of(Kind.DOUBLE);
                case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Type.of(Kind.BINARY);
            };
        }
        return new StoredColumn(
                element, new Column(element.getName(), type, logical.isSetUUID() ? "uuid" : ""), nanos, unsigned);
    }
}
