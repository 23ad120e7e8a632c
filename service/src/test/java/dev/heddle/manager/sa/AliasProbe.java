package dev.heddle.manager.sa;

import static dev.heddle.manager.sa.Requests.GUIDS;
import static dev.heddle.manager.sa.Requests.creator;
import static dev.heddle.manager.sa.Requests.gid;
import static dev.heddle.manager.sa.Requests.member;
import static dev.heddle.manager.sa.Requests.path;
import static dev.heddle.manager.sa.Requests.service;
import static dev.heddle.manager.sa.Requests.slot;
import static dev.heddle.manager.sa.Requests.subscription;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.GuidInfoRecord;
import dev.heddle.ib.sa.InformInfo;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.ib.umad.UmadOpener;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/** A host on ibsim that asks the SA about aliases and routers, which no diagnostic tool does, and prints each answer. */
final class AliasProbe {
    static final String MARK = "answer: ";

    private static final long VF = 0xAA01;
    private static final Gid GROUP = Gid.parse("ff12::1");

    private final Transport transport;
    private final PortInfo own;

    private AliasProbe(Transport transport) {
        this.transport = transport;
        this.own = transport
                .exchange(Request.get(DirectedPath.LOCAL, PortInfo.TYPE, 0))
                .attribute(PortInfo.TYPE)
                .orElseThrow();
    }

    /** @param arguments the port GUID of another host */
    public static void main(String[] arguments) {
        // Only this role sends Sets. The port is never announced, so no manager takes it for a peer.
        MadPort port = new UmadOpener("").open(Role.MANAGER);
        TransportSettings patient = TransportSettings.DEFAULT.withTimeout(Duration.ofSeconds(10), 0);
        try (Transport transport = new Transport(port, System::nanoTime, patient)) {
            new AliasProbe(transport).run(port.local().guid(), Guid.parse(arguments[0]));
        }
    }

    private void run(Guid self, Guid peer) {
        int lid = own.lid().value();
        Gid here = gid(self.value());
        Gid there = gid(peer.value());
        ask("no block", Method.SET, GUIDS.with(GuidInfoRecord.LID, lid));
        ask("unknown LID", Method.SET, slot(999, 1, VF));
        ask("beyond the capacity", Method.SET, slot(lid, 254, VF));
        ask("own GUID", Method.SET, slot(lid, 0, VF));
        ask("set", Method.SET, slot(lid, 1, VF));
        ask("set again", Method.SET, slot(lid, 1, VF));
        ask("zero for a filled index", Method.SET, slot(lid, 1, 0));
        ask("at another index", Method.SET, slot(lid, 2, VF));
        ask("another port's", Method.SET, slot(lid, 1, peer.value()));
        ask("delete own GUID", Method.DELETE, slot(lid, 0, 0));
        ask("get", Method.GET, GUIDS.with(GuidInfoRecord.LID, lid).with(GuidInfoRecord.BLOCK, 0));
        ask(
                "get an empty block",
                Method.GET,
                GUIDS.with(GuidInfoRecord.LID, lid).with(GuidInfoRecord.BLOCK, 1));
        ask("path from", Method.GET, path(gid(VF), there));
        ask("path to", Method.GET, path(there, gid(VF)));
        ask("path to own port", Method.GET, path(gid(VF), here));
        ask(
                "service",
                Method.SET,
                service(gid(VF), 9).with(ServiceRecord.P_KEY, 0xFFFF).with(ServiceRecord.LEASE, -1));
        ask("subscription", Sa.request(Method.SET, subscription(64).with(InformInfo.GID, gid(VF)), 0));
        ask("join", Method.SET, member(gid(VF), Gid.ipoibBroadcast(PKey.DEFAULT), 1));
        ask("leave by own GUID", Method.DELETE, member(here, Gid.ipoibBroadcast(PKey.DEFAULT), 1));
        ask("delete a member", Method.DELETE, slot(lid, 1, 0));
        show(
                "leave",
                answer(member(gid(VF), Gid.ipoibBroadcast(PKey.DEFAULT), 1).by(Method.DELETE))
                        .status());
        ask("delete", Method.DELETE, slot(lid, 1, 0));
        ask("join when deleted", Method.SET, creator(gid(VF), GROUP, 1));
        long chosen = answer(slot(lid, 9, 0).by(Method.SET))
                .attribute(GuidInfoRecord.TYPE)
                .get(GuidInfoRecord.GUID.element(1));
        show("chosen", Long.toHexString(chosen >>> Integer.SIZE));
        for (String remote : List.of("fec0:0:0:1::7", "fec0:0:0:2::7")) {
            ask("path to " + remote, Method.GET, path(here, Gid.parse(remote)));
        }
        // OpenSM finds no record for these, and Heddle calls the GID invalid, since no port has it.
        show(
                "no route",
                answer(path(here, Gid.parse("fec0:0:0:3::7")).by(Method.GET))
                        .status()
                        .isOk());
        show(
                "from another subnet",
                answer(path(Gid.parse("fec0:0:0:1::7"), here).by(Method.GET))
                        .status()
                        .isOk());
    }

    private void ask(String what, Method method, Ask<?> request) {
        ask(what, request.by(method), request.values().type());
    }

    private void ask(String what, Mad request) {
        ask(what, request, InformInfo.TYPE);
    }

    private void ask(String what, Mad request, AttributeType<?> type) {
        Mad reply = answer(request);
        String content = reply.status().isOk()
                ? HexFormat.of().formatHex(reply.toBytes(), Sa.DATA_OFFSET, Sa.DATA_OFFSET + type.size())
                : "status 0x%04x".formatted(reply.status().code());
        show(what, content);
    }

    private static void show(String what, Object answer) {
        System.out.println(MARK + what + ": " + answer);
    }

    private Mad answer(Mad request) {
        Outcome outcome = transport.exchange(new Request(Address.gsi(own.masterSmLid(), 0), request));
        if (outcome instanceof Outcome.Answered answered) {
            return answered.response();
        }
        throw new IllegalStateException(request + ": " + outcome);
    }
}
