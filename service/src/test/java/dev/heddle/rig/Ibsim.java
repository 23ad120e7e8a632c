package dev.heddle.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A private ibsim, its console, and programs attached to one of its nodes: the file's first, or {@link #at} another. */
public final class Ibsim {
    private static final String PROMPT = "sim> ";

    private final Rig rig;
    private final Daemon simulator;
    private final Map<String, String> environment;

    Ibsim(Rig rig, Path topology) {
        this.rig = rig;
        this.environment = Map.of("IBSIM_SOCKNAME", "heddle-" + UUID.randomUUID());
        String file = readableCopy(topology, rig.folder()).toString();
        this.simulator = rig.start(
                environment, List.of("ibsim", "-s", "-N", "16384", "-S", "2048", "-P", "131072", "-L", "49152", file));
        simulator.awaitOutput(PROMPT);
    }

    private Ibsim(Rig rig, Daemon simulator, Map<String, String> environment) {
        this.rig = rig;
        this.simulator = simulator;
        this.environment = environment;
    }

    /** The same simulator, with programs attached at the node with this id, such as {@code H-0002c90300000050}. */
    public Ibsim at(String nodeId) {
        Map<String, String> there = new HashMap<>(environment);
        there.put("SIM_HOST", nodeId);
        return new Ibsim(rig, simulator, there);
    }

    /** Carries out a console command, such as {@code Unlink "S-0002c90200000010"[5]}, and returns what it printed. */
    public String console(String command) {
        String before = simulator.output();
        simulator.type(command);
        int end = simulator.awaitOutput(PROMPT, before.split(PROMPT, -1).length).start();
        return simulator.output().substring(before.length(), end);
    }

    /** Starts {@code heddle serve --umad} on free ports. Two at once each need a {@code --data-dir}. */
    public Served serve(String... arguments) {
        List<String> command = Rig.serveCommand(Rig.concat(List.of("--umad"), List.of(arguments)));
        return new Served(rig.start(environment, attached(command)));
    }

    /** Runs a diagnostic tool to its end. */
    public Rig.Outcome run(String... command) {
        return rig.run(environment, attached(List.of(command)));
    }

    /** Starts a program such as OpenSM. */
    public Daemon start(String... command) {
        return rig.start(environment, attached(List.of(command)));
    }

    /** Lets OpenSM bring the fabric up and exit. It reads and writes its files in the rig's folder. */
    public void openSmOnce(String... options) {
        List<String> command = List.of("opensm", "--once", "--log_file", "opensm.log", "--dump_files_dir", ".");
        rig.run(openSmInFolder(), attached(Rig.concat(command, List.of(options))))
                .ok();
    }

    /** Starts OpenSM, whose output is then its log. As a standby it polls every second. */
    public Daemon openSm(String... options) {
        return openSmWith(
                rig.write("running-opensm.conf", "force_log_flush TRUE\nsminfo_polling_timeout 1000\n"), options);
    }

    /** Starts OpenSM on an {@code opensm.conf}, which should have {@code force_log_flush TRUE}. */
    public Daemon openSmWith(Path settings, String... options) {
        List<String> command =
                List.of("opensm", "--config", settings.toString(), "--log_file", "stderr", "--dump_files_dir", ".");
        return rig.start(openSmInFolder(), attached(Rig.concat(command, List.of(options))));
    }

    /** Kills an attached program. ibsim would not notice, and would go on showing its port as a manager's. */
    public void crash(Daemon program) {
        String attached = console("Attached");
        Matcher client =
                Pattern.compile("Client (\\d+): pid " + program.pid() + " ").matcher(attached);
        if (!client.find()) {
            throw new AssertionError("process " + program.pid() + " is not among:\n" + attached);
        }
        // Detached first: ibsim never times out a MAD that it has handed to a dead client, and its sender would hang.
        console("X " + client.group(1));
        program.kill();
    }

    private Map<String, String> openSmInFolder() {
        Map<String, String> inFolder = new HashMap<>(environment);
        inFolder.putAll(Map.of("OSM_CACHE_DIR", ".", "OSM_TMP_DIR", "."));
        return inFolder;
    }

    private static List<String> attached(List<String> command) {
        String program = Prerequisites.program(command.get(0)).toString();
        return Rig.concat(List.of("ibsim-run", program), command.subList(1, command.size()));
    }

    /** ibsim 0.10 knows no speed above HDR. */
    private static Path readableCopy(Path topology, Path folder) {
        try {
            String text =
                    Files.readString(topology, StandardCharsets.ISO_8859_1).replaceAll("(\\dx)[NX]DR", "$1HDR");
            return Files.writeString(Files.createTempFile(folder, "ibsim", ".topo"), text, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
