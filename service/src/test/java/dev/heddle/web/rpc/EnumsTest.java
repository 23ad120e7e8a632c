package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.heddle.analysis.Disposition;
import dev.heddle.api.v1.Diagnosis.Finding;
import dev.heddle.api.v1.Drain;
import dev.heddle.api.v1.Event;
import dev.heddle.api.v1.Job;
import dev.heddle.api.v1.Manager;
import dev.heddle.api.v1.MulticastGroup;
import dev.heddle.api.v1.MulticastTree;
import dev.heddle.api.v1.Node;
import dev.heddle.api.v1.PartitionMember;
import dev.heddle.api.v1.Path;
import dev.heddle.api.v1.Port;
import dev.heddle.api.v1.ReachServiceResponse;
import dev.heddle.api.v1.Routing;
import dev.heddle.api.v1.Subnet;
import dev.heddle.api.v1.SubnetHealth;
import dev.heddle.api.v1.Sweep;
import dev.heddle.api.v1.UnhealthyLink;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SmState;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.diagnosis.Connectivity;
import dev.heddle.manager.diagnosis.Diagnosis;
import dev.heddle.manager.diagnosis.Fault;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.health.FabricHealth;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.snapshot.DrainState;
import dev.heddle.manager.snapshot.JobState;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.traffic.Collective;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.keys.MemberStatus;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.multicast.RootedTree;
import dev.heddle.policy.cabling.CablingFault;
import dev.heddle.policy.groups.GroupDefinition;
import dev.heddle.policy.groups.IpGroups;
import dev.heddle.policy.partition.Access;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EnumsTest {
    static Stream<Arguments> pairs() {
        return Stream.of(
                arguments(NodeType.class, Node.Type.class),
                arguments(Symptom.Kind.class, UnhealthyLink.Symptom.Kind.class),
                arguments(LinkHold.Cause.class, dev.heddle.api.v1.LinkHold.Cause.class),
                arguments(LinkHold.State.class, dev.heddle.api.v1.LinkHold.State.class),
                arguments(Reach.Outcome.class, ReachServiceResponse.Outcome.class),
                arguments(Fault.Kind.class, Finding.Kind.class),
                arguments(Diagnosis.Severity.class, Finding.Severity.class),
                arguments(Diagnosis.Exposure.class, Finding.Exposure.class),
                arguments(Diagnosis.Outcome.class, dev.heddle.api.v1.Diagnosis.Outcome.class),
                arguments(Connectivity.Outcome.class, dev.heddle.api.v1.Connectivity.Outcome.class),
                arguments(PortState.class, Port.State.class),
                arguments(PhysicalState.class, Port.PhysicalState.class),
                arguments(ManagerState.class, Manager.State.class),
                arguments(SmState.class, Manager.State.class),
                arguments(PortStanding.Kind.class, dev.heddle.api.v1.PortStanding.Kind.class),
                arguments(KeptSetting.Kind.class, Subnet.KeptSetting.Kind.class),
                arguments(SweepKind.class, Sweep.Kind.class),
                arguments(SweepPhase.class, Sweep.Phase.class),
                arguments(SweepReport.State.class, Sweep.State.class),
                arguments(EventType.Severity.class, Event.Severity.class),
                arguments(RoutePlan.Origin.class, Routing.Origin.class),
                arguments(Verdict.Outcome.class, dev.heddle.api.v1.Verdict.Outcome.class),
                arguments(Scope.class, dev.heddle.api.v1.Verdict.Scope.class),
                arguments(Missing.State.class, dev.heddle.api.v1.MissingItem.State.class),
                arguments(Episode.Kind.class, dev.heddle.api.v1.LinkRecord.Episode.Kind.class),
                arguments(FabricHealth.Level.class, SubnetHealth.Level.class),
                arguments(IpGroups.Kind.class, MulticastGroup.Kind.class),
                arguments(DrainState.class, Drain.State.class),
                arguments(JobState.class, Job.State.class),
                arguments(Collective.Pattern.class, Job.Pattern.class),
                arguments(Disposition.class, Path.Disposition.class),
                arguments(GroupDefinition.Origin.class, MulticastGroup.Origin.class),
                arguments(RootedTree.Reason.class, MulticastTree.Reason.class),
                arguments(Access.class, PartitionMember.Membership.class),
                arguments(MemberStatus.State.class, PartitionMember.State.class),
                arguments(CablingFault.Kind.class, dev.heddle.api.v1.CablingFault.Kind.class),
                arguments(RootMeasure.class, MulticastTree.Measure.class));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void theContractHasANameForEveryValueOfTheModel(Class<? extends Enum<?>> model, Class<? extends Enum<?>> contract) {
        assertThat(names(contract)).containsAll(names(model));
    }

    private static List<String> names(Class<? extends Enum<?>> type) {
        return Stream.of(type.getEnumConstants()).map(value -> value.name()).toList();
    }
}
