package dev.heddle.app.cli;

import dev.heddle.app.client.ClientProcess;
import java.io.PrintWriter;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * Runs the client commands against a throwaway demo, so that {@code heddle prepare} can archive the classes that they
 * load. It only reads, or asks for dry runs. Some are meant to fail, as errors load classes too.
 */
final class ClientRehearsal {
    private static final List<String> COMMANDS = List.of(
            "sweep light",
            "status",
            "status --json",
            "why --since 12h",
            "why cpu[01-04] --json",
            "events --since 2000-01-01T00:00",
            "events --json",
            "nodes",
            "nodes --json",
            "nodes unknown",
            "links",
            "links --bad",
            "links --bad --json",
            "links --traffic",
            "link cpu01",
            "missing",
            "acks",
            "path cpu01 cpu09",
            "path cpu01 cpu09 --json",
            "reach cpu01 cpu09",
            "lft leaf01",
            "hops leaf01",
            "groups",
            "tree",
            "sweeps",
            "what-if leaf01[1]",
            "drain spine01 --dry-run",
            "undrain spine01 --dry-run",
            "partition show 0x7fff",
            "partition of cpu01",
            "partition create rehearsal cpu01 --dry-run",
            "job list",
            "job create rehearsal cpu[01-04] --ttl 1h --dry-run",
            "settings",
            "--help",
            "status --unknown");

    private ClientRehearsal() {}

    /** @param args the demo's REST URL */
    public static void main(String[] args) {
        ClientProcess.prepare();
        COMMANDS.forEach(command -> run(args[0], command));
        // The demo speaks no TLS, but the attempt loads most of it.
        run(args[0].replace("http:", "https:"), "status");
        System.exit(0);
    }

    private static void run(String url, String command) {
        PrintWriter nowhere = new PrintWriter(PrintWriter.nullWriter());
        int status = new Heddle(Map.of("HEDDLE_URL", url), Clock.system(ZoneId.systemDefault()), nowhere)
                .run(parser -> parser.setOut(nowhere), command.split(" ", -1));
        System.out.println("heddle " + command + ": status " + status);
    }
}
