package dev.heddle.app.server;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.policy.port.ForcedRates;
import dev.heddle.policy.port.PortPolicy;
import dev.heddle.policy.port.PortTimers;
import dev.heddle.policy.qos.QosTablesByType;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings of docs/ports.md, with OpenSM's names and codes. */
record PortOptions(
        int forceLinkSpeed,
        int forceLinkSpeedExt,
        int forceLinkWidth,
        int fdr10,
        @Nullable Integer maxOpVls,
        int smSl,
        @DefaultValue("18") int packetLifeTime,
        @DefaultValue("7") int vlStallCount,
        @DefaultValue("7") int leafVlStallCount,
        @DefaultValue("18") int headOfQueueLifetime,
        @DefaultValue("16") int leafHeadOfQueueLifetime,
        @DefaultValue("18") int subnetTimeout,
        @DefaultValue("8") int localPhyErrorsThreshold,
        @DefaultValue("8") int overrunErrorsThreshold,
        boolean babblingPortPolicy,
        @DefaultValue CongestionOptions congestionControl) {
    private static final int MAX_TIME_CODE = 31;
    private static final int MAX_VL_CODE = 5;
    private static final int MAX_STALL_COUNT = 7;
    private static final int MAX_NIBBLE = 15;
    private static final int MAX_WIDTHS = 31;
    private static final List<ForcedRates.Fdr10> FDR10 = List.of(ForcedRates.Fdr10.values());

    PortOptions {
        Ranges.check("force-link-speed", forceLinkSpeed, 0, ForcedRates.ALL_SPEEDS);
        if (forceLinkSpeedExt != ForcedRates.NO_EXTENDED_SPEEDS
                && forceLinkSpeedExt != ForcedRates.ALL_EXTENDED_SPEEDS) {
            Ranges.check("force-link-speed-ext (unless 30 or 31)", forceLinkSpeedExt, 0, MAX_NIBBLE);
        }
        if (forceLinkWidth != ForcedRates.ALL_WIDTHS) {
            Ranges.check("force-link-width (unless 255)", forceLinkWidth, 0, MAX_WIDTHS);
        }
        Ranges.check("fdr10", fdr10, 0, FDR10.size() - 1);
        if (maxOpVls != null) {
            Ranges.check("max-op-vls (a code for 1, 2, 4, 8 or 15 VLs)", maxOpVls, 1, MAX_VL_CODE);
        }
        Ranges.check("sm-sl", smSl, 0, MAX_NIBBLE);
        Ranges.check("packet-life-time", packetLifeTime, 0, MAX_TIME_CODE);
        Ranges.check("vl-stall-count", vlStallCount, 0, MAX_STALL_COUNT);
        Ranges.check("leaf-vl-stall-count", leafVlStallCount, 0, MAX_STALL_COUNT);
        Ranges.check("head-of-queue-lifetime", headOfQueueLifetime, 0, MAX_TIME_CODE);
        Ranges.check("leaf-head-of-queue-lifetime", leafHeadOfQueueLifetime, 0, MAX_TIME_CODE);
        Ranges.check("subnet-timeout", subnetTimeout, 0, MAX_TIME_CODE);
        Ranges.check("local-phy-errors-threshold", localPhyErrorsThreshold, 0, MAX_NIBBLE);
        Ranges.check("overrun-errors-threshold", overrunErrorsThreshold, 0, MAX_NIBBLE);
    }

    /** @throws IllegalArgumentException for a value that cannot be used */
    PortPolicy resolve(QosTablesByType qos) {
        if (qos.tables().values().stream().anyMatch(tables -> tables.slToVl().get(smSl) == SlToVlTable.DROP)) {
            throw new IllegalArgumentException(
                    "sm-sl: an sl2vl setting maps SL " + smSl + " to VL 15, so no host could reach the SA");
        }
        return new PortPolicy(
                new ForcedRates(forceLinkSpeed, forceLinkSpeedExt, forceLinkWidth, FDR10.get(fdr10)),
                maxOpVls == null ? OptionalInt.empty() : OptionalInt.of(PortInfo.vlCount(maxOpVls)),
                smSl,
                new PortTimers(
                        packetLifeTime,
                        new PortTimers.Queue(headOfQueueLifetime, vlStallCount),
                        new PortTimers.Queue(leafHeadOfQueueLifetime, leafVlStallCount),
                        subnetTimeout,
                        localPhyErrorsThreshold,
                        overrunErrorsThreshold),
                babblingPortPolicy,
                congestionControl.resolve());
    }
}
