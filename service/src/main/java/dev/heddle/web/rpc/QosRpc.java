package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.ClearQosPolicyRequest;
import dev.heddle.api.v1.GetQosPolicyRequest;
import dev.heddle.api.v1.ImportQosPolicyRequest;
import dev.heddle.api.v1.QosPolicy;
import dev.heddle.api.v1.QosServiceGrpc.QosServiceImplBase;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.manager.subnet.QosStatus;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.qos.MatchRule;
import dev.heddle.policy.qos.PortGroup;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosPolicyFile;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.StoredQosRules.Version;
import io.grpc.stub.StreamObserver;
import java.util.Collection;
import java.util.List;
import org.springframework.stereotype.Component;

/** The QoS policy. */
@Component
final class QosRpc extends QosServiceImplBase {
    private final Views views;
    private final Streams streams;

    QosRpc(Views views, Streams streams) {
        this.views = views;
        this.streams = streams;
    }

    @Override
    public void getQosPolicy(GetQosPolicyRequest request, StreamObserver<QosPolicy> caller) {
        View view = view(request.getName());
        reply(caller, message(view, view.subnet().qosRules().known(), List.of()));
    }

    @Override
    public void importQosPolicy(ImportQosPolicyRequest request, StreamObserver<QosPolicy> caller) {
        View view = view(request.getName());
        String text = Uploads.text(request.getFile());
        QosPolicyFile file = Errors.checking("file", () -> QosPolicyFile.parse("qos-policy.conf", text));
        if (file.rules().isEmpty()) {
            throw Errors.invalid("file", "has no levels and no rules; to remove the policy, clear it");
        }
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        replace(view, file, options, request.getWait(), caller);
    }

    @Override
    public void clearQosPolicy(ClearQosPolicyRequest request, StreamObserver<QosPolicy> caller) {
        View view = view(request.getName());
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        replace(view, new QosPolicyFile(QosRules.NONE, List.of()), options, request.getWait(), caller);
    }

    private View view(String name) {
        return views.of(ResourceName.matching("name", name, "subnets/*/qosPolicy"));
    }

    private void replace(
            View view, QosPolicyFile file, ChangeOptions options, boolean wait, StreamObserver<QosPolicy> caller) {
        QosStatus status = new QosStatus(view.subnet());
        if (!wait || options.validateOnly()) {
            reply(caller, message(view, status.replace(file.rules(), options), file.warnings()));
            return;
        }
        streams.open(caller, outlet -> {
            Version stored = status.replace(file.rules(), options);
            Streams.await(view.subnet().requestSweep(SweepKind.UPDATE, Caller.name()));
            outlet.send(message(view, stored, file.warnings()));
        });
    }

    private static QosPolicy message(View view, Version version, List<String> fileWarnings) {
        QosRules rules = version.rules();
        QosStatus status = new QosStatus(view.subnet());
        QosPolicy.Builder policy = QosPolicy.newBuilder()
                .setName(view.name() + "/qosPolicy")
                .addAllPortGroups(rules.groups().stream().map(QosRpc::group).toList())
                .setApplied(status.isApplied(rules))
                .addAllWarnings(fileWarnings)
                .addAllWarnings(status.warnings(rules))
                .setEtag(version.etag());
        for (MatchRule rule : rules.allRules()) {
            // The ports of a line of qos-ulps are in no group of the file, and show in its description.
            boolean hasGroups = policy.getRulesCount() < rules.matchRules().size();
            policy.addRules(QosPolicy.Rule.newBuilder()
                    .setNumber(policy.getRulesCount() + 1)
                    .setDescription(rule.use())
                    .addAllSources(hasGroups ? rule.sources() : List.of())
                    .addAllDestinations(hasGroups ? rule.destinations() : List.of())
                    .addAllServiceIds(rule.serviceIds().inHex(16))
                    .addAllQosClasses(rule.qosClasses().inDecimal())
                    .addAllPkeys(rule.pKeys().inHex(4))
                    .setLevel(level(rule.level())));
        }
        rules.defaultLevel().map(QosRpc::level).ifPresent(policy::setDefaultLevel);
        return policy.build();
    }

    private static QosPolicy.PortGroup group(PortGroup group) {
        return QosPolicy.PortGroup.newBuilder()
                .setId(group.name())
                .setDescription(group.use())
                .addAllPortGuids(group.guids().inHex(16))
                .addAllPortNames(texts(group.portNames()))
                .addAllPartitions(group.partitions())
                .addAllPkeys(group.pKeys().inHex(4))
                .addAllNodeTypes(texts(group.kinds()))
                .build();
    }

    private static List<String> texts(Collection<?> values) {
        return values.stream().map(String::valueOf).toList();
    }

    private static QosPolicy.Level level(QosLevel level) {
        Mtu mtu = level.limits().mtu();
        Rate rate = level.limits().rate();
        QosPolicy.Level.Builder message = QosPolicy.Level.newBuilder()
                .setId(level.name())
                .setDescription(level.use())
                .setServiceLevel(level.sl())
                .setMtuLimit(mtu == null ? 0 : mtu.bytes())
                .setRateLimitGbps(rate == null ? 0 : rate.gbps())
                .addAllPkeys(level.pKeys().inHex(4));
        level.packetLife().ifPresent(message::setPacketLife);
        return message.build();
    }
}
