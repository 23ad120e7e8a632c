package dev.heddle.manager.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.Components;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.partition.PartitionPolicy;

/**
 * A request, with who made it and the subnet that it is about.
 *
 * @param trusted whether it carried the SA key
 */
record Query(
        Incoming incoming,
        Endpoint requester,
        boolean trusted,
        Snapshot snapshot,
        Endpoints endpoints,
        PartitionPolicy partitions) {
    Mad mad() {
        return incoming.mad();
    }

    /** The SL that a group's members are told. */
    int slOf(Group group) {
        return snapshot.vls().multicastSl(group.parameters().sl());
    }

    boolean isChange() {
        return mad().method() == Method.SET || mad().method() == Method.DELETE;
    }

    long mask() {
        return mad().get(Sa.COMPONENT_MASK);
    }

    <A extends Attribute<A>> Template<A> template(AttributeType<A> type, Components<A> components) {
        return new Template<>(mad().attribute(type), mask(), components);
    }
}
