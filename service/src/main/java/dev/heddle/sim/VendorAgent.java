package dev.heddle.sim;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MlnxAdaptiveRoutingInfo;
import dev.heddle.ib.mad.MlnxGeneralInfo;
import dev.heddle.ib.mad.MlnxPrivateLftInfo;

/** Answers the Gets by which NVIDIA's switches tell how they forward. */
final class VendorAgent {
    private static final int FIRST_VENDOR_ATTRIBUTE = 0xFF00;

    private VendorAgent() {}

    static boolean isVendors(Mad request) {
        return request.attributeId() >= FIRST_VENDOR_ATTRIBUTE;
    }

    static Attribute<?> get(SimNode sw, Mad request) {
        VendorRouting routing = sw.tables().vendorRouting();
        if (request.carries(MlnxGeneralInfo.TYPE) && request.modifier() == MlnxGeneralInfo.CAPABILITIES) {
            return MlnxGeneralInfo.TYPE
                    .zero()
                    .with(MlnxGeneralInfo.HAS_ADAPTIVE_ROUTING, true)
                    .with(MlnxGeneralInfo.HAS_PRIVATE_LFTS, true);
        } else if (request.carries(MlnxAdaptiveRoutingInfo.TYPE) && request.modifier() == 0) {
            boolean adaptive = routing == VendorRouting.ADAPTIVE || routing == VendorRouting.ADAPTIVE_UNTIL_WRITTEN;
            return MlnxAdaptiveRoutingInfo.TYPE.zero().with(MlnxAdaptiveRoutingInfo.ADAPTIVE, adaptive);
        } else if (request.carries(MlnxPrivateLftInfo.TYPE) && request.modifier() == 0) {
            return MlnxPrivateLftInfo.TYPE
                    .zero()
                    .with(MlnxPrivateLftInfo.ACTIVE_MODE, routing == VendorRouting.PRIVATE_LFTS);
        }
        throw Refused.unsupported("the switch cannot answer " + request);
    }
}
