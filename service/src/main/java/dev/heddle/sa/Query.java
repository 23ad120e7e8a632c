package dev.heddle.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.sa.Components;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Incoming;

/**
 * A request, with who made it and the subnet that it is about.
 *
 * @param trusted whether it carried the SA key
 */
record Query(Incoming incoming, Endpoint requester, boolean trusted, SubnetFacts facts, Endpoints endpoints) {
    Mad mad() {
        return incoming.mad();
    }

    long mask() {
        return mad().get(Sa.COMPONENT_MASK);
    }

    <A extends Attribute<A>> Template<A> template(AttributeType<A> type, Components<A> components) {
        return new Template<>(mad().attribute(type), mask(), components);
    }
}
