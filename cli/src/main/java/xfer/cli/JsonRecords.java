package xfer.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import xfer.api.data.Column;
import xfer.api.file.Manifest;
import xfer.api.pipeline.Ledger;
import xfer.engine.increments.IncrementSplit;
import xfer.engine.jobs.SavedJob;
import xfer.engine.load.LoadRequest;
import xfer.engine.load.TableMarks;
import xfer.engine.load.TableWrites;
import xfer.engine.operations.Compact;
import xfer.engine.operations.Copy;
import xfer.engine.operations.Describe;
import xfer.engine.operations.Eval;
import xfer.engine.operations.Event;
import xfer.engine.operations.Export;
import xfer.engine.operations.ExportAll;
import xfer.engine.operations.Import;
import xfer.engine.operations.Inspect;
import xfer.engine.operations.Listing;
import xfer.engine.operations.Merge;
import xfer.engine.operations.Replicate;
import xfer.engine.operations.Report;
import xfer.engine.operations.Request;
import xfer.engine.operations.Slots;
import xfer.engine.operations.Verify;
import xfer.engine.operations.VerifyCopy;
import xfer.engine.schemas.ReadRequest;
import xfer.files.commit.FolderLedger;
import xfer.files.commit.Journal;
import xfer.files.commit.Manifests;
import xfer.files.s3.Multipart;
import xfer.files.write.PartFile;
import xfer.formats.parquet.TableField;
import xfer.warehouses.iceberg.commit.Stamp;
import xfer.warehouses.iceberg.commit.Workspace;
import xfer.warehouses.iceberg.write.TablePlan;
import xfer.warehouses.iceberg.write.WrittenFile;

/** The records that are read or written as JSON, with all that they hold, for the native image. */
@RegisterForReflection(
        targets = {
            Manifest.class,
            Manifests.Versioned.class,
            Journal.class,
            Multipart.class,
            FolderLedger.Head.class,
            Ledger.Finished.class,
            PartFile.Written.class,
            WrittenFile.class,
            TableField.class,
            TablePlan.Level.class,
            Stamp.class,
            Workspace.Intent.class,
            TableWrites.Loaded.class,
            IncrementSplit.Tally.class,
            Compact.class,
            Request.class,
            Request.PasswordFile.class,
            Request.PasswordAlias.class,
            Import.class,
            Export.class,
            ExportAll.class,
            Copy.class,
            VerifyCopy.class,
            Replicate.class,
            Slots.class,
            TableMarks.Stored.class,
            Merge.class,
            Verify.class,
            Inspect.class,
            Describe.class,
            Eval.class,
            Listing.class,
            ReadRequest.class,
            LoadRequest.class,
            Report.class,
            Event.class,
            SavedJob.Progress.class,
            String[].class,
            Column[].class
        },
        registerFullHierarchy = true)
final class JsonRecords {
    private JsonRecords() {}
}
