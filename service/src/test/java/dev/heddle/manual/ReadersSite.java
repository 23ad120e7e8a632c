package dev.heddle.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Postgres;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cluster of the task pages: the demo's fabric in ibsim under OpenSM, and stand-ins for the programs that are not run. */
final class ReadersSite {
    private static final Map<String, String> NODES =
            Map.of("head01", "H-0002c90300000110", "head02", "H-0002c90300000120", "login01", "H-0002c90300000008");

    private final Ibsim ibsim;
    private final Rig rig;
    private final Postgres database;
    private final Map<String, ReadersHost> hosts = new HashMap<>();
    private final Map<String, Daemon> services = new HashMap<>();

    ReadersSite(Rig rig, Path archive) throws IOException {
        this.rig = rig;
        ibsim = rig.ibsim(rig.write("fabric.topo", fabric()));
        database = new Postgres(rig);
        for (String name : List.of("laptop", "head01", "head02")) {
            hosts.put(name, new ReadersHost(rig, name, archive));
        }
        ReadersHost head = host("head01");
        Path partitions = head.path("/etc/opensm/partitions.conf");
        Files.writeString(partitions, "Default=0x7fff, ipoib : ALL=full ;\n");
        Files.writeString(
                head.path("/etc/opensm/opensm.conf"),
                "routing_engine ftree\nsm_priority 5\nforce_log_flush TRUE\npartition_config_file " + partitions
                        + "\n");
        startOpenSm();
        // The import looks in /var/cache/opensm only for a file under the real /etc.
        Path lids = head.path("/var/cache/opensm/guid2lid");
        await().atMost(Daemon.PATIENCE).until(() -> lids.toFile().length() > 0);
        Files.createSymbolicLink(head.path("/etc/opensm/guid2lid"), lids);
    }

    /** ibsim's ports all support 12x, so narrower links would count as degraded. OpenSM gets the lowest GUID, to stay master. */
    private static String fabric() throws IOException {
        StringWriter demo = new StringWriter();
        TopologyWriter.write(FabricSpec.parse("demo").generate(), demo);
        return demo.toString()
                .replaceAll("\\d+x[A-Z]DR", "12xHDR")
                .replace("2c90300000170", "2c90300000008")
                .replace("2c90300000171", "2c90300000009");
    }

    ReadersHost host(String name) {
        return hosts.get(name);
    }

    /** Puts this site's addresses in place of those that the pages make up. */
    String localise(String command) {
        return command.replaceAll("jdbc:postgresql://db/[^']*", database.url())
                .replace("head01:8080", host("head01").restAddress());
    }

    void given(String event) {
        assertThat(event).isEqualTo("errors");
        // Only what a port counts after its first reading is news.
        await().atMost(Daemon.PATIENCE)
                .until(() ->
                        host("head01").run("heddle link 'leaf03[37]'").output().contains("WAIT/S OUT"));
        ibsim.console("PerformanceSet \"S-0002c90200000050\"[37] PortCounters.SymbolErrorCounter=40000");
    }

    /** Has the effect that the pages rely on, of a command that needs root, systemd or a second machine. */
    void standIn(String host, String command) throws IOException {
        List<String> words = List.of(command.replace("'", "").split(" ", -1));
        String last = words.get(words.size() - 1);
        switch (words.get(0)) {
            case "systemctl" -> systemctl(host, words.get(1), last);
            case "scp" -> {
                String[] source = words.get(words.size() - 2).split(":", 2);
                Files.copy(host(source[0]).path(source[1]), host(host).path(last));
            }
            case "chown" ->
                words.stream()
                        .filter(word -> word.startsWith("/"))
                        .forEach(file -> assertThat(host(host).path(file)).exists());
            case "sbatch" -> prolog(host(host), after("--nodelist", words), after("--comment", words));
            default -> assertThat(words.get(0)).isIn("apt-get", "useradd", "udevadm");
        }
    }

    private static String after(String flag, List<String> words) {
        return words.get(words.indexOf(flag) + 1);
    }

    private void systemctl(String host, String verb, String unit) throws IOException {
        if (unit.equals("slurmctld")) {
            return;
        }
        if (List.of("stop", "disable", "restart").contains(verb)) {
            services.remove(host + " " + unit).stop();
        }
        if (List.of("start", "enable", "restart").contains(verb)) {
            if (unit.equals("opensm")) {
                startOpenSm();
            } else {
                startHeddle(host);
            }
        }
    }

    /** By the unit that the reader has installed. */
    private void startHeddle(String name) throws IOException {
        ReadersHost host = host(name);
        String command = setting(host.path("/etc/systemd/system/heddle.service"), "ExecStart")
                .replace("${STATE_DIRECTORY}", "/var/lib/heddle");
        Daemon heddle = ibsim.at(NODES.get(name)).start(host.shell("exec " + command));
        services.put(name + " heddle", heddle);
        new Served(heddle).grpcAddress();
    }

    /** It runs on a node of its own, with the files of head01. */
    private void startOpenSm() {
        String command = "OSM_CACHE_DIR=/var/cache/opensm OSM_TMP_DIR=. exec " + Prerequisites.program("opensm")
                + " --config /etc/opensm/opensm.conf --log_file stderr --dump_files_dir .";
        Daemon openSm = ibsim.at(NODES.get("login01")).start(host("head01").shell(command));
        services.put("head01 opensm", openSm);
        openSm.awaitOutput("SUBNET UP");
    }

    /** Calls the script that slurm.conf names, as slurmctld would. SlurmIT has the real one. */
    private void prolog(ReadersHost host, String nodes, String comment) throws IOException {
        Files.writeString(
                host.path("/etc/slurm/heddle/heddle.conf"),
                "HEDDLE_STATE_DIR=" + host.path("/var/lib/slurm") + "\nHEDDLE_LOG=" + host.path("/root/slurm.log")
                        + "\n",
                StandardOpenOption.APPEND);
        rig.run(
                        "env",
                        "SLURM_CLUSTER_NAME=alpha",
                        "SLURM_JOB_ID=4711",
                        "SLURM_JOB_NODELIST=" + nodes,
                        "SLURM_JOB_COMMENT=" + comment,
                        "SLURM_JOB_END_TIME=" + Instant.now().plusSeconds(3600).getEpochSecond(),
                        setting(host.path("/etc/slurm/slurm.conf"), "PrologSlurmctld"))
                .ok();
    }

    private static String setting(Path file, String name) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> line.startsWith(name + "="))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElseThrow();
    }
}
