package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import dev.heddle.api.v1.AddPartitionMembersRequest;
import dev.heddle.api.v1.ConfirmPartitionsRequest;
import dev.heddle.api.v1.ConfirmPartitionsResponse;
import dev.heddle.api.v1.CreatePartitionRequest;
import dev.heddle.api.v1.DeletePartitionRequest;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.GetPartitionRequest;
import dev.heddle.api.v1.ImportPartitionsRequest;
import dev.heddle.api.v1.ImportPartitionsResponse;
import dev.heddle.api.v1.ListPartitionDifferencesRequest;
import dev.heddle.api.v1.ListPartitionDifferencesResponse;
import dev.heddle.api.v1.ListPartitionMembersRequest;
import dev.heddle.api.v1.ListPartitionMembersResponse;
import dev.heddle.api.v1.ListPartitionsRequest;
import dev.heddle.api.v1.ListPartitionsResponse;
import dev.heddle.api.v1.MovePartitionMembersRequest;
import dev.heddle.api.v1.MovePartitionMembersResponse;
import dev.heddle.api.v1.Partition;
import dev.heddle.api.v1.PartitionServiceGrpc.PartitionServiceImplBase;
import dev.heddle.api.v1.RemovePartitionMembersRequest;
import dev.heddle.api.v1.ReplaceAdaptersRequest;
import dev.heddle.api.v1.ReplaceAdaptersResponse;
import dev.heddle.api.v1.UpdatePartitionRequest;
import dev.heddle.format.PlainText;
import dev.heddle.ib.PKey;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.keys.PartitionReport;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Replacement;
import dev.heddle.util.text.Counted;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Partitions. They have an owner of their own, and the ports' tables follow in the next sweep. */
@Component
final class PartitionRpc extends PartitionServiceImplBase {
    private static final String PARTITIONS = "partitions";

    private final Views views;
    private final Streams streams;

    PartitionRpc(Views views, Streams streams) {
        this.views = views;
        this.streams = streams;
    }

    @Override
    public void listPartitions(ListPartitionsRequest request, StreamObserver<ListPartitionsResponse> caller) {
        PartitionMessages messages = on(ResourceName.parent(request.getParent()));
        PartitionReport report = messages.report();
        String member = request.getMember();
        var places = messages.placesOf(
                member.isEmpty()
                        ? List.of()
                        : new PartitionMembers(messages.view()).portsOf("member", member, report.policy()),
                report);
        var found = report.policy().partitions().values().stream()
                .filter(partition -> member.isEmpty() || places.containsKey(partition.key()))
                .toList();
        reply(
                caller,
                Page.of(request, report.policy().revision() + places.keySet().hashCode(), found)
                        .into(
                                ListPartitionsResponse.newBuilder(),
                                partition -> messages.partition(partition, report).toBuilder()
                                        .addAllMatchingMembers(places.get(partition.key()))
                                        .build())
                        .setEtag(report.policy().etag())
                        .setPendingRemovalCount(report.pendingRemovalCount())
                        .build());
    }

    @Override
    public void getPartition(GetPartitionRequest request, StreamObserver<Partition> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), PARTITIONS);
        PartitionMessages messages = on(name);
        PartitionReport report = messages.report();
        reply(caller, messages.partition(find(report.policy(), name), report));
    }

    @Override
    public void createPartition(CreatePartitionRequest request, StreamObserver<Partition> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        PartitionMessages messages = on(parent);
        PartitionScope scope = new PartitionScope(messages.owner(), "partition");
        Optional<PKey> key = statedKey(request.getPartition()).map(scope::require);
        var content = scope.confining(messages.edit(request.getPartition(), FieldMask.getDefaultInstance()));
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), "");
        change(caller, parent, options, request.getWait(), () -> {
            Set<PKey> disputed = messages.view().disputedKeys();
            Function<PartitionPolicy, PKey> choice =
                    now -> key.orElseGet(() -> now.freeKey(free -> !disputed.contains(free) && Caller.mayChange(free)));
            var made = Errors.checking(
                    "partition.pkey", () -> messages.owner().create(choice, content, disputed, options));
            return after -> after.changed(made.withMembers(List.of()), made);
        });
    }

    @Override
    public void updatePartition(UpdatePartitionRequest request, StreamObserver<Partition> caller) {
        Partition given = request.getPartition();
        ResourceName name = ResourceName.of("partition.name", given.getName(), PARTITIONS);
        PartitionMessages messages = on(name);
        if (statedKey(given).filter(stated -> !stated.equals(key(name))).isPresent()) {
            throw Errors.invalid("partition.pkey", "cannot be changed");
        }
        var edit = messages.edit(given, request.getUpdateMask());
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), given.getEtag());
        change(caller, name, options, request.getWait(), () -> update(messages, name, edit, options));
    }

    @Override
    public void addPartitionMembers(AddPartitionMembersRequest request, StreamObserver<Partition> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), PARTITIONS);
        PartitionMessages messages = on(name);
        List<Member> members = messages.members("members", request.getMembersList());
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), request.getEtag());
        change(
                caller,
                name,
                options,
                request.getWait(),
                () -> update(messages, name, old -> old.plus(members), options));
    }

    @Override
    public void removePartitionMembers(RemovePartitionMembersRequest request, StreamObserver<Partition> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), PARTITIONS);
        PartitionMessages messages = on(name);
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), request.getEtag());
        var members = new PartitionMembers(messages.view())
                .in(find(messages.owner().knownPolicy(), name), "ports", request.getPortsList());
        change(
                caller,
                name,
                options,
                request.getWait(),
                () -> update(messages, name, old -> old.minus(members), options));
    }

    @Override
    public void movePartitionMembers(
            MovePartitionMembersRequest request, StreamObserver<MovePartitionMembersResponse> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), PARTITIONS);
        PartitionMessages messages = on(name);
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), request.getEtag());
        MemberMove move = new MemberMove(messages.view(), changeable(name), request);
        change(caller, name, options, request.getWait(), () -> {
            PartitionPolicy policy = move.apply(options);
            return after -> move.answer(after, policy);
        });
    }

    @Override
    public void replaceAdapters(ReplaceAdaptersRequest request, StreamObserver<ReplaceAdaptersResponse> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        View view = views.of(parent);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        var replacements =
                new AdapterReplacements(view, view.subnet().partitions().knownPolicy());
        List<Replacement> named = replacements.named(request);
        change(caller, parent, options, request.getWait(), () -> {
            replacements.apply(named, options);
            return after -> ReplaceAdaptersResponse.newBuilder()
                    .addAllReplacements(
                            named.stream().map(replacements::message).toList())
                    .build();
        });
    }

    @Override
    public void deletePartition(DeletePartitionRequest request, StreamObserver<Empty> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), PARTITIONS);
        PartitionMessages messages = on(name);
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), request.getEtag());
        boolean waits = request.getWait() && !options.validateOnly();
        PKey key = changeable(name);
        change(caller, name, options, waits, () -> {
            Errors.checking("name", () -> messages.owner().delete(key, options));
            return after -> waits ? requireRemoved(after, key) : Empty.getDefaultInstance();
        });
    }

    /** An empty answer has no room to say that keys are still in place. */
    private static Empty requireRemoved(PartitionMessages after, PKey key) {
        int holders = after.report(after.owner().policy()).pendingRemovals(key).size();
        if (holders > 0) {
            throw Errors.of(
                    ErrorReason.DEVICE_FAILED,
                    "the partition is deleted, but its key is still in " + Counted.of(holders, "port")
                            + "; Heddle goes on trying");
        }
        return Empty.getDefaultInstance();
    }

    @Override
    public void listPartitionMembers(
            ListPartitionMembersRequest request, StreamObserver<ListPartitionMembersResponse> caller) {
        ResourceName parent = ResourceName.of("parent", request.getParent(), PARTITIONS);
        PartitionMessages messages = on(parent);
        PartitionReport report = messages.report();
        var partition = find(report.policy(), parent);
        var replacements = new AdapterReplacements(messages.view(), report.policy());
        reply(
                caller,
                Page.of(request, partition.revision(), partition.members())
                        .into(
                                ListPartitionMembersResponse.newBuilder(),
                                member -> messages.member(member, report.status(partition, member), replacements))
                        .build());
    }

    @Override
    public void importPartitions(ImportPartitionsRequest request, StreamObserver<ImportPartitionsResponse> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        PartitionMessages messages = on(parent);
        String text = Uploads.text(request.getFile(), PlainText::decodeWithMark);
        PartitionFile file = Errors.checking("file", () -> PartitionFile.parse("partitions.conf", text));
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), request.getEtag());
        change(caller, parent, options, request.getWait(), () -> {
            PartitionPolicy policy = Errors.checking(
                    "file",
                    () -> file.isEmpty()
                            ? messages.owner().updateAll(now -> requireOpen(now, options), options)
                            : messages.owner().replaceAll(file.partitions(), options));
            return after -> {
                PartitionReport report = after.report(policy);
                return ImportPartitionsResponse.newBuilder()
                        .addAllWarnings(file.warningsAfter(policy))
                        .setEtag(policy.etag())
                        .addAllPartitions(policy.partitions().values().stream()
                                .map(partition -> after.partition(partition, report))
                                .toList())
                        .build();
            };
        });
    }

    /** To OpenSM a file without rules is no file. An upload that lost its content must not end the tenants so. */
    private static PartitionPolicy requireOpen(PartitionPolicy now, ChangeOptions options) {
        options.requireCurrent(now::etag);
        if (!now.isOpen()) {
            throw Errors.invalid(
                    "file",
                    "is empty, which would delete every partition and make every port a full member; to do that,"
                            + " import the rule 'Default=0x7fff, ipoib : ALL=full ;'");
        }
        return now;
    }

    @Override
    public void listPartitionDifferences(
            ListPartitionDifferencesRequest request, StreamObserver<ListPartitionDifferencesResponse> caller) {
        PartitionMessages messages = on(ResourceName.parent(request.getParent()));
        PKeyPlan plan = messages.report().plan();
        reply(
                caller,
                Page.of(request, plan.kept().hashCode(), plan.kept())
                        .into(ListPartitionDifferencesResponse.newBuilder(), messages::difference)
                        .addAllPkeys(PartitionMessages.spelled(plan.disputed()))
                        .build());
    }

    @Override
    public void confirmPartitions(ConfirmPartitionsRequest request, StreamObserver<ConfirmPartitionsResponse> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        PartitionMessages messages = on(parent);
        Set<PKey> keys = request.getPkeysList().isEmpty()
                ? messages.view().disputedKeys()
                : new TreeSet<>(Fields.each(
                        "pkeys",
                        request.getPkeysList(),
                        (field, text) -> PartitionNames.key(messages.view().subnet(), field, text)));
        ChangeOptions options = Edits.begin(messages.view().subnet(), request.getValidateOnly(), "");
        change(caller, parent, options, request.getWait(), () -> {
            messages.owner().confirm(keys, options);
            return after -> ConfirmPartitionsResponse.newBuilder()
                    .addAllPkeys(PartitionMessages.spelled(keys))
                    .build();
        });
    }

    private PartitionMessages on(ResourceName name) {
        return new PartitionMessages(views.of(name));
    }

    /** Makes the answer to a change that has been stored, from the subnet as it is by then. */
    private interface Answer<T> {
        T from(PartitionMessages after);
    }

    /** One that is to wait is made only once its call has a place to do so. */
    private <T> void change(
            StreamObserver<T> caller,
            ResourceName name,
            ChangeOptions options,
            boolean wait,
            Supplier<Answer<T>> change) {
        if (!wait || options.validateOnly()) {
            reply(caller, change.get().from(on(name)));
            return;
        }
        streams.open(caller, outlet -> {
            Answer<T> answer = change.get();
            Streams.await(views.subnet(name).requestSweep(SweepKind.UPDATE, Caller.name()));
            outlet.send(answer.from(on(name)));
        });
    }

    private Answer<Partition> update(
            PartitionMessages messages,
            ResourceName name,
            UnaryOperator<dev.heddle.policy.partition.Partition> edit,
            ChangeOptions options) {
        AtomicReference<dev.heddle.policy.partition.Partition> before = new AtomicReference<>();
        var confined = new PartitionScope(messages.owner(), name.field()).confining(old -> {
            before.set(old);
            return edit.apply(old);
        });
        var changed = Errors.checking(
                name.field(),
                () -> messages.owner()
                        .update(changeable(name), confined, messages.view().disputedKeys(), options));
        return after -> after.changed(Objects.requireNonNull(before.get()), changed);
    }

    private PKey changeable(ResourceName name) {
        PKey key = key(name);
        Caller.requireScope(name.field(), key);
        return key;
    }

    private dev.heddle.policy.partition.Partition find(PartitionPolicy policy, ResourceName name) {
        return policy.find(key(name))
                .orElseThrow(() -> Errors.notFound(name.field(), "there is no partition " + key(name)));
    }

    private PKey key(ResourceName name) {
        return PartitionNames.key(views.subnet(name), name.field(), name.id());
    }

    private static Optional<PKey> statedKey(Partition given) {
        return Optional.of(given.getPkey())
                .filter(text -> !text.isEmpty())
                .map(text -> Fields.pKey("partition.pkey", text).limited());
    }
}
