package xfer.formats.parquet;

import java.util.concurrent.TimeUnit;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import xfer.api.data.Column;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.formats.cells.Cursor;
import xfer.formats.cells.LogicalTypes;
import xfer.formats.cells.RowCoding;

/** What a field of a Parquet schema says that it means, by its logical type or by the converted type that preceded those. */
record Annotation(SchemaElement element) {
    private LogicalType logical() {
        return element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
    }

    private String converted() {
        return element.isSetConverted_type() ? element.getConverted_type().name() : "";
    }

    boolean is(String name) {
        return (logical().isSet() && logical().getSetField().name().equals(name))
                || converted().equals(name)
                || converted().startsWith(name + "_");
    }

    boolean unsigned() {
        return is("UINT") || (logical().isSetINTEGER() && !logical().getINTEGER().isSigned);
    }

    boolean zoned() {
        return !logical().isSetTIMESTAMP() || logical().getTIMESTAMP().isAdjustedToUTC;
    }

    TimeUnit unit() {
        org.apache.parquet.format.TimeUnit unit = logical().isSetTIMESTAMP()
                ? logical().getTIMESTAMP().getUnit()
                : logical().isSetTIME() ? logical().getTIME().getUnit() : null;
        if (unit != null ? unit.isSetMILLIS() : converted().endsWith("MILLIS")) {
            return TimeUnit.MILLISECONDS;
        }
        return unit != null && unit.isSetNANOS() ? TimeUnit.NANOSECONDS : TimeUnit.MICROSECONDS;
    }

    int scale() {
        return logical().isSetDECIMAL() ? logical().getDECIMAL().getScale() : element.getScale();
    }

    Type decimal() {
        return LogicalTypes.decimal(
                logical().isSetDECIMAL() ? logical().getDECIMAL().getPrecision() : element.getPrecision(), scale());
    }

    StoredColumn of(Kind kind, StoredColumn.ValueReader reader) {
        return of(Type.of(kind), "", reader);
    }

    StoredColumn of(Type type, String sqlType, StoredColumn.ValueReader reader) {
        return new StoredColumn(element, new Column(element.getName(), type, sqlType), reader);
    }

    StoredColumn packed(Type type, String sqlType, RowCoding.Decoder decoder) {
        return of(
                type,
                sqlType,
                (in, out, row) -> decoder.read(new Cursor(in.readBytes().getBytes()), out, row));
    }
}
