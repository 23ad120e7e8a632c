package dev.heddle.app.cli;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code heddle generate}. */
@Command(name = "generate", description = "Print a generated fabric as ibnetdiscover would, for heddle route or ibsim.")
@SuppressWarnings("NullAway.Init") // picocli fills the field.
final class GenerateCommand extends OfflineCommand {
    @Parameters(arity = "1..*", paramLabel = "SPEC", description = FabricSpec.SYNTAX)
    private List<String> words;

    @Override
    int run(PrintWriter out) throws IOException {
        TopologyWriter.write(FabricSpec.parse(String.join(" ", words)).generate(), out);
        return ExitCode.OK;
    }
}
