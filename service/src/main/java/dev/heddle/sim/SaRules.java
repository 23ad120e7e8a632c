package dev.heddle.sim;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.Sa;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What clients assume of every SA response. One that breaks a rule would be misread, so it is dropped and logged. */
final class SaRules {
    private static final int WORD = 8;
    private static final Map<Integer, Integer> STRIDES = Map.of(0x11, 112, 0x35, 64, 0x38, 56);

    private SaRules() {}

    static @Nullable String objection(Mad response) {
        if (response.get(Sa.SM_KEY) != 0) {
            return "an SA response carries SM_Key 0";
        }
        boolean table =
                response.method() == Method.GET_TABLE_RESPONSE || response.method() == Method.GET_MULTI_RESPONSE;
        if (table && (response.status().isOk() || response.isSet(Sa.RMPP_ACTIVE))) {
            return tableObjection(response);
        }
        return Arrays.equals(response.get(Sa.RMPP_HEADER), new byte[Sa.RMPP_HEADER.length()])
                ? null
                : "only a table may use RMPP, which the kernel's SA client lacks";
    }

    private static @Nullable String tableObjection(Mad table) {
        if (!table.isSet(Sa.RMPP_ACTIVE)) {
            return "a table needs the RMPP Active flag, even with one record or none";
        }
        int stride = table.get(Sa.ATTRIBUTE_OFFSET) * WORD;
        int length = table.length() - Sa.DATA_OFFSET;
        if (length == 0) {
            return null;
        }
        if (stride == 0 || stride != STRIDES.getOrDefault(table.attributeId(), stride)) {
            return "AttributeOffset is the size of a record in words of 8 bytes, rounded up";
        }
        return length % stride == 0 ? null : "a table ends with its last record, since clients count by its length";
    }
}
