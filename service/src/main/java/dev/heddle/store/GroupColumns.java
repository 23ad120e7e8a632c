package dev.heddle.store;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.groups.GroupParameters;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The columns in which two tables hold a multicast group's parameters. */
final class GroupColumns {
    static final String NAMES =
            "p_key, q_key, mtu_code, rate_code, sl, traffic_class, flow_label, hop_limit, packet_life";
    static final String PLACES = "?, ?, ?, ?, ?, ?, ?, ?, ?";

    private GroupColumns() {}

    /** The arguments of a statement whose last columns are {@link #NAMES}. */
    static List<Object> after(List<Object> first, GroupParameters group) {
        List<Object> values = new ArrayList<>(first);
        Collections.addAll(
                values,
                group.pKey().value(),
                group.qKey(),
                group.mtu().code(),
                group.rate().code(),
                group.sl(),
                group.trafficClass(),
                group.flowLabel(),
                group.hopLimit(),
                group.packetLife());
        return values;
    }

    static GroupParameters read(ResultSet row) throws SQLException {
        return new GroupParameters(
                new PKey(row.getInt("p_key")),
                row.getInt("q_key"),
                Mtu.ofCode(row.getInt("mtu_code")).orElseThrow(),
                Rate.ofCode(row.getInt("rate_code")).orElseThrow(),
                row.getInt("sl"),
                row.getInt("traffic_class"),
                row.getInt("flow_label"),
                row.getInt("hop_limit"),
                row.getInt("packet_life"));
    }
}
