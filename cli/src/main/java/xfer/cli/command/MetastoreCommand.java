package xfer.cli.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "metastore", header = "Explain how teams share jobs, which takes no server.")
public final class MetastoreCommand implements Tool {
    @Option(names = "--shutdown", description = "Does nothing, since nothing runs.")
    boolean shutdown;

    @Override
    public void run(Invocation invocation) {
        invocation.out().print("""
            xfer needs no metastore server. To share jobs, keep them in any database that it supports:

              xfer job --meta-connect jdbc:postgresql://host/etl --meta-username etl --list

            To take over the jobs of Sqoop's metastore, shut that down and name its files:

              xfer job --meta-connect jdbc:postgresql://host/etl --meta-username etl --import-sqoop /var/lib/sqoop/metastore.db
            """);
    }
}
