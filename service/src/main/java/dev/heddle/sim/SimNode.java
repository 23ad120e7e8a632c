package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.SwitchTraits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A switch, adapter or router, with all of its ports whether cabled or not. */
final class SimNode {
    private static final LinkSpeed[] MIXED_SPEEDS = {
        LinkSpeed.QDR, LinkSpeed.FDR, LinkSpeed.EDR, LinkSpeed.HDR, LinkSpeed.NDR, LinkSpeed.XDR
    };

    final Node spec;
    final int index;
    final long seed;
    final Firmware firmware;
    final PerfFirmware perf;
    /** The GUID that it answers with, which differs from that of its spec when it poses as another node. */
    Guid guid;

    String description;
    boolean powered = true;
    boolean silent;
    CongestionSupport congestionSupport = CongestionSupport.USUAL;
    long busyUntil;
    long trapsRaised;
    long trapsRepressed;

    private final List<SimPort> ports = new ArrayList<>();
    private final int firstPort;
    private @Nullable SwitchTables tables;

    SimNode(Node spec, int index, SimSettings settings) {
        this.spec = spec;
        this.index = index;
        this.seed = Dice.mix(settings.seed(), spec.guid().value());
        this.guid = spec.guid();
        this.description = spec.description();
        this.firstPort = spec.isSwitch() ? 0 : 1;
        SplittableRandom random = new SplittableRandom(seed);
        this.firmware = settings.mixed() ? Firmware.random(spec.isSwitch(), random) : Firmware.modern(spec.isSwitch());
        UnaryOperator<Port> hardware = settings.mixed() ? mixedHardware(random) : UnaryOperator.identity();
        this.perf = settings.mixed() ? PerfFirmware.random(random) : PerfFirmware.MODERN;
        for (int number = firstPort; number <= spec.portCount(); number++) {
            ports.add(new SimPort(this, hardware.apply(portSpec(number))));
        }
        reset();
    }

    /** Forgets everything that a manager has written. */
    void reset() {
        SwitchTraits traits = spec.switchTraits();
        tables = traits == null ? null : new SwitchTables(traits, spec.portCount(), firmware, seed);
        LinkSpeed fastest = ports.stream()
                .map(port -> port.spec.speed())
                .max(Comparator.naturalOrder())
                .orElse(LinkSpeed.SDR);
        for (SimPort port : ports) {
            port.reset(FactoryPortInfo.of(port, isSwitch() ? fastest : port.spec.speed()));
        }
        trapsRepressed = trapsRaised;
    }

    boolean isSwitch() {
        return firstPort == 0;
    }

    boolean hasPort(int number) {
        return number >= firstPort && number < firstPort + ports.size();
    }

    SimPort port(int number) {
        return ports.get(number - firstPort);
    }

    List<SimPort> ports() {
        return ports;
    }

    List<SimPort> endPorts() {
        return isSwitch() ? ports.subList(0, 1) : ports;
    }

    SwitchTables tables() {
        return Objects.requireNonNull(tables, "only switches have tables");
    }

    /** A port that the topology does not list is built like the last one that it does. */
    private Port portSpec(int number) {
        return spec.port(number).orElseGet(() -> {
            Guid portGuid = isSwitch() ? spec.ports().get(0).guid() : new Guid(seed + number);
            if (spec.ports().isEmpty()) {
                return new Port(
                        number, portGuid, Lid.UNASSIGNED, 0, Mtu.BYTES_4096, 8, LinkWidth.X4, LinkSpeed.QDR, null);
            }
            Port like = spec.ports().get(spec.ports().size() - 1);
            return new Port(
                    number,
                    portGuid,
                    Lid.UNASSIGNED,
                    0,
                    like.mtuCap(),
                    like.virtualLanes(),
                    like.width(),
                    like.speed(),
                    null);
        });
    }

    /** Never below what the default broadcast group needs. */
    private static UnaryOperator<Port> mixedHardware(SplittableRandom random) {
        Mtu mtu = random.nextInt(3) == 0 ? Mtu.BYTES_2048 : Mtu.BYTES_4096;
        int vls = 2 << random.nextInt(3);
        LinkSpeed speed = MIXED_SPEEDS[random.nextInt(MIXED_SPEEDS.length)];
        LinkWidth width = speed.compareTo(LinkSpeed.HDR) >= 0 && random.nextInt(4) == 0 ? LinkWidth.X2 : LinkWidth.X4;
        return port ->
                new Port(port.number(), port.guid(), port.lid(), port.lmc(), mtu, vls, width, speed, port.peer());
    }
}
