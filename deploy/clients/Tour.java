import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.InventoryServiceGrpc;
import dev.heddle.api.v1.ListLftEntriesRequest;
import dev.heddle.api.v1.ListSwitchesRequest;
import dev.heddle.api.v1.StartSweepRequest;
import dev.heddle.api.v1.SubnetServiceGrpc;
import dev.heddle.api.v1.Sweep;
import dev.heddle.api.v1.SweepServiceGrpc;
import dev.heddle.api.v1.TableServiceGrpc;
import io.grpc.Channel;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;

/** Sweeps, then prints a switch's forwarding table, with the heddle-api jar: java -cp ... Tour.java [HOST:PORT] */
public class Tour {
    private static final String SUBNET = "subnets/default";

    public static void main(String[] args) {
        Metadata headers = new Metadata();
        String token = System.getenv("HEDDLE_TOKEN");
        if (token != null) {
            headers.put(Metadata.Key.of("Authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
        }
        String address = args.length > 0 ? args[0] : "localhost:9090";
        ManagedChannel channel = Grpc.newChannelBuilder("dns:///" + address, InsecureChannelCredentials.create())
                .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
                .build();
        try {
            sweep(channel);
            printFirstTable(channel);
        } finally {
            channel.shutdownNow();
        }
    }

    private static void sweep(Channel channel) {
        var sweep = SweepServiceGrpc.newBlockingStub(channel)
                .startSweep(StartSweepRequest.newBuilder()
                        .setParent(SUBNET)
                        .setKind(Sweep.Kind.HEAVY)
                        .setWait(true)
                        .build());
        System.out.printf("sweep %d: %s%n", sweep.getId(), sweep.getState());

        var subnet = SubnetServiceGrpc.newBlockingStub(channel)
                .getSubnet(GetSubnetRequest.newBuilder().setName(SUBNET).build());
        System.out.printf(
                "%d switches, routed by %s: %s%n",
                subnet.getCounts().getSwitches(), subnet.getEngine(), subnet.getVerdict());
    }

    private static void printFirstTable(Channel channel) {
        var switches = InventoryServiceGrpc.newBlockingStub(channel)
                .listSwitches(ListSwitchesRequest.newBuilder().setParent(SUBNET).build());
        var request = ListLftEntriesRequest.newBuilder()
                .setParent(switches.getSwitches(0).getName())
                .setPageSize(20);
        do {
            var page = TableServiceGrpc.newBlockingStub(channel).listLftEntries(request.build());
            page.getEntriesList()
                    .forEach(entry -> System.out.printf("LID %d leaves by port %d%n", entry.getLid(), entry.getPort()));
            request.setPageToken(page.getNextPageToken());
        } while (!request.getPageToken().isEmpty());
    }
}
