package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Heddle and OpenSM each bring up an ibsim of their own with the same options, and leave the same in its ports. */
class PortOptionsIT {
    private static final String CLIENT = "H-0002c90300000050";
    private static final List<String> OPTIONS = List.of(
            "force_link_speed 3",
            "force_link_speed_ext 1",
            "force_link_width 1",
            "max_op_vls 2",
            "packet_life_time 0x14",
            "head_of_queue_lifetime 0x11",
            "leaf_head_of_queue_lifetime 0x0d",
            "subnet_timeout 20");

    /** A leaf's port to a host and its uplink, a spine's port, and a host. */
    private static final List<String> PORTS = List.of("0,1 2", "0,1 3", "0,1,3 2", "0,1,2 1");

    @Test
    void theSameOptionsGiveTheSamePortsSwitchesAndPathLife() throws IOException {
        try (Rig rig = new Rig()) {
            Path topology = rig.write(
                    "fabric.topo", rig.heddle("generate", "fattree2:4").ok());
            Ibsim theirs = rig.ibsim(topology);
            List<String> before = dump(theirs);
            rig.write("ports.conf", String.join("\n", OPTIONS) + "\nforce_log_flush TRUE\n");
            Daemon openSm = theirs.openSm("--config", "ports.conf");
            Ibsim ours = rig.ibsim(topology);
            Served heddle = ours.serve(OPTIONS.stream()
                    .map(option -> "--heddle." + option.replace('_', '-').replace(' ', '='))
                    .toArray(String[]::new));
            openSm.awaitOutput("SUBNET UP");
            heddle.awaitSubnetUp();

            assertThat(dump(ours)).containsExactlyElementsOf(dump(theirs)).isNotEqualTo(before);
            assertThat(times(ours)).isEqualTo(times(theirs)).contains("Response time", "0x94");
            assertThat(heddle.rest().get("/v1/subnets/default").json().path("portStandings"))
                    .singleElement()
                    .satisfies(own -> assertThat(own.toString()).contains("RATE_WITHHELD", "leaf0[1]"));
        }
    }

    /** The managers number LIDs differently. */
    private static List<String> dump(Ibsim ibsim) {
        return Stream.concat(PORTS.stream().map(port -> "portinfo " + port), Stream.of("switchinfo 0,1"))
                .flatMap(query -> ibsim.run(("smpquery -D " + query).split(" ", -1))
                        .ok()
                        .lines()
                        .filter(line -> line.contains(":.") && !line.matches("(Lid|SMLid|StateChange):.*"))
                        .map(line -> query + " " + line))
                .toList();
    }

    private static String times(Ibsim ibsim) {
        Ibsim client = ibsim.at(CLIENT);
        return Stream.of(
                        client.run("saquery", "-c"),
                        client.run("saquery", "--sgid-to-dgid", "fe80::2:c903:0:11-fe80::2:c903:0:51"))
                .flatMap(answer -> answer.ok().lines())
                .filter(line -> line.contains("pkt_life") || line.contains("Response time"))
                .collect(Collectors.joining("\n"));
    }
}
