package dev.heddle.manager.snapshot;

import dev.heddle.model.topology.PortId;
import java.util.List;

/**
 * Something that another manager set and that the policy would change. It stays until the operator confirms.
 *
 * @param ports some of the ports that show it
 */
public record KeptSetting(Kind kind, String detail, List<PortId> ports) {
    public enum Kind {
        PKEYS,
        SUBNET_PREFIX,
        QOS,
        LMC,
        OPERATIONAL_VLS
    }
}
