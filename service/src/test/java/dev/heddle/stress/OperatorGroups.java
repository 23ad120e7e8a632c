package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.v1.CreateMulticastGroupRequest;
import dev.heddle.api.v1.DeleteMulticastGroupRequest;
import dev.heddle.api.v1.JoinMulticastGroupRequest;
import dev.heddle.api.v1.LeaveMulticastGroupRequest;
import dev.heddle.api.v1.MulticastGroup;
import dev.heddle.api.v1.MulticastServiceGrpc;
import dev.heddle.ib.Guid;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Changes multicast groups over gRPC, and remembers what was acknowledged. */
final class OperatorGroups {
    private static final List<String> MGIDS =
            IntStream.range(0, 4).mapToObj(i -> "ff12:401b:ffff::a" + i).toList();

    private final Map<String, Set<Guid>> acknowledged = new HashMap<>();

    void change(Stage stage, Random random) {
        var service = MulticastServiceGrpc.newBlockingStub(stage.channel);
        String mgid = Stage.any(MGIDS, random);
        Guid port = Stage.any(stage.steadyHosts, random).guid();
        Set<Guid> before = acknowledged.get(mgid);
        if (before == null) {
            service.createMulticastGroup(CreateMulticastGroupRequest.newBuilder()
                    .setParent(Stage.NAME)
                    .setMulticastGroup(MulticastGroup.newBuilder().setMgid(mgid))
                    .build());
            acknowledged.put(mgid, new HashSet<>());
        } else if (random.nextInt(60) == 0) {
            service.deleteMulticastGroup(
                    DeleteMulticastGroupRequest.newBuilder().setName(name(mgid)).build());
            acknowledged.remove(mgid);
        } else if (before.remove(port)) {
            service.leaveMulticastGroup(LeaveMulticastGroupRequest.newBuilder()
                    .setName(name(mgid))
                    .addPorts(port.toString())
                    .build());
        } else {
            service.joinMulticastGroup(JoinMulticastGroupRequest.newBuilder()
                    .setName(name(mgid))
                    .addPorts(port.toString())
                    .build());
            before.add(port);
        }
        checkServed(stage, mgid);
    }

    void checkServed(Stage stage) {
        MGIDS.forEach(mgid -> checkServed(stage, mgid));
    }

    private void checkServed(Stage stage, String mgid) {
        if (acknowledged.containsKey(mgid)) {
            assertThat(stage.rest.list("/v1/" + name(mgid) + "/members", "members"))
                    .extracting(member -> Guid.parse(member.at("/port/portGuid").asString()))
                    .containsExactlyInAnyOrderElementsOf(acknowledged.get(mgid));
        } else {
            stage.rest.get("/v1/" + name(mgid)).problem(404);
        }
    }

    private static String name(String mgid) {
        return Stage.NAME + "/multicastGroups/" + mgid;
    }
}
