package dev.heddle.deploy;

import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A slurmctld and a slurmd for each node, on loopback and with all their files in a rig's folder. */
final class SlurmCluster {
    private final Rig rig;

    /** Slurm listens either everywhere or on the address of the host's name, so a daemon may need another name. */
    private final boolean rename;

    private final String host;
    private final String address;

    private SlurmCluster(Rig rig) throws IOException {
        this.rig = rig;
        InetAddress own = InetAddress.getLocalHost();
        rename = !own.isLoopbackAddress();
        host = rename ? "localhost" : own.getHostName().split("\\.", 2)[0];
        address = rename ? "127.0.0.1" : own.getHostAddress();
    }

    SlurmCluster(SlurmHooks hooks, List<String> nodes) throws IOException {
        this(hooks.rig());
        Stream.of("slurmd", "sbatch").forEach(Prerequisites::program);
        StringBuilder conf =
                new StringBuilder("PrologSlurmctld=%1$s/prolog\nEpilogSlurmctld=%1$s/epilog\n".formatted(rig.folder()));
        for (String node : nodes) {
            conf.append(
                    "NodeName=%s NodeHostname=%s NodeAddr=%s Port=%d\n".formatted(node, host, address, Rig.freePort()));
            Files.createDirectory(rig.folder().resolve("spool-" + node));
        }
        startController(conf.toString());
        nodes.forEach(node -> start("slurmd", "-D", "-N", node));
        await().atMost(Daemon.PATIENCE)
                .until(() -> run("sinfo", "--noheader", "--format=%D %t").equals(nodes.size() + " idle"));
    }

    /** What a slurmctld logs while it loads a topology.conf of these nodes, none of which runs. */
    static String logOfLoading(String topology, List<String> nodes) throws IOException {
        try (Rig rig = new Rig()) {
            SlurmCluster cluster = new SlurmCluster(rig);
            rig.write("topology.conf", topology);
            StringBuilder conf = new StringBuilder("TopologyPlugin=topology/tree\nSlurmctldDebug=debug\n");
            int port = Rig.freePort();
            nodes.forEach(node ->
                    conf.append("NodeName=%s NodeAddr=%s Port=%d State=DOWN\n".formatted(node, cluster.address, port)));
            Daemon controller = cluster.startController(conf.toString());
            controller.kill();
            return controller.output();
        }
    }

    private Daemon startController(String more) {
        rig.write(
                "slurm.conf",
                """
                ClusterName=test
                SlurmctldHost=%s(%s)
                SlurmctldPort=%d
                CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
                AuthType=auth/none
                CredType=cred/none
                SlurmUser=%4$s
                SlurmdUser=%4$s
                StateSaveLocation=%5$s/state
                SlurmdSpoolDir=%5$s/spool-%%n
                SlurmctldPidFile=%5$s/slurmctld.pid
                SlurmdPidFile=%5$s/%%n.pid
                ProctrackType=proctrack/pgid
                MailProg=/bin/true
                SchedulerParameters=batch_sched_delay=0,sched_interval=1
                SlurmdParameters=config_overrides
                PartitionName=all Nodes=ALL Default=YES
                """.formatted(host, address, Rig.freePort(), System.getProperty("user.name"), rig.folder()) + more);
        Daemon controller = start("slurmctld", "-D");
        controller.awaitOutput("Running as primary controller");
        return controller;
    }

    /** Returns the job's id. */
    String submit(String... options) {
        return run(Stream.concat(Stream.of("sbatch", "--parsable"), Stream.of(options))
                .toArray(String[]::new));
    }

    void awaitState(String job, String state) {
        await().atMost(Daemon.PATIENCE)
                .until(
                        () -> run("squeue", "--noheader", "--states=all", "--format=%T", "--jobs=" + job),
                        state::equals);
    }

    String run(String... command) {
        return rig.run(configured(List.of(), command)).ok().strip();
    }

    private Daemon start(String... command) {
        List<String> renamed = List.of("unshare", "--uts", "sh", "-c", "hostname localhost && exec \"$@\"", "sh");
        return rig.start(configured(rename ? renamed : List.of(), command));
    }

    private String[] configured(List<String> wrapper, String... command) {
        List<String> words = new ArrayList<>(wrapper);
        words.addAll(List.of("env", "SLURM_CONF=" + rig.folder().resolve("slurm.conf")));
        words.add(Prerequisites.program(command[0]).toString());
        words.addAll(List.of(command).subList(1, command.length));
        return words.toArray(String[]::new);
    }
}
