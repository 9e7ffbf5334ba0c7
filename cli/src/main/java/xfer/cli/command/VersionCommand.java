package xfer.cli.command;

import org.eclipse.microprofile.config.ConfigProvider;
import picocli.CommandLine.Command;

@Command(name = "version", header = "Print the version.")
public final class VersionCommand implements Tool {

    @Override
    public void run(Invocation invocation) {
        invocation
                .out()
                .println("xfer " + ConfigProvider.getConfig().getValue("quarkus.application.version", String.class));
    }
}
