package dev.heddle.manager.mkey;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.topology.EndPort;
import dev.heddle.sim.Simulator;
import java.util.List;

/** Secrets for tests, which are slow to stretch, and settings made of them. */
public final class Keys {
    public static final KeySecret COMMON = KeySecret.common(0x1111_2222_3333_4444L);
    public static final KeySecret OTHER_COMMON = KeySecret.common(0x9999_2222_3333_4444L);
    public static final KeySecret PER_PORT = KeySecret.perPort(0x5555_6666_7777_8888L);
    public static final KeySecret OTHER_PER_PORT = KeySecret.perPort(0xAAAA_BBBB_CCCC_DDDDL);
    public static final List<KeySecret> ALL = List.of(KeySecret.NONE, COMMON, OTHER_COMMON, PER_PORT, OTHER_PER_PORT);
    public static final int LEASE_SECONDS = 20;

    private Keys() {}

    /** It has a lease only where it needs one. */
    public static ManagementKey key(KeySecret current, int level, KeySecret... previous) {
        return new ManagementKey(
                current,
                level,
                current.isPerPort() && level >= 2 ? LEASE_SECONDS : 0,
                List.of(previous).stream().filter(secret -> secret.value() != 0).toList(),
                ListedKeys.NONE);
    }

    public static SubnetSettings with(SubnetSettings base, ManagementKey key) {
        return base.withSweeps(base.sweeps().withManagementKey(key));
    }

    /** The end ports of the hardware itself that have another key or level. */
    public static List<EndPort> lacking(Simulator sim, ManagementKey key) {
        return sim.topology().endPorts().stream()
                .filter(port -> {
                    PortInfo info = sim.portInfo(port.id());
                    return info.get(PortInfo.M_KEY) != key.current().keyOf(port.guid())
                            || info.get(PortInfo.M_KEY_PROTECT_BITS) != key.levelInForce();
                })
                .toList();
    }
}
