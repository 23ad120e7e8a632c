/** The SL2VL and arbitration tables that a routing and the QoS policy need. */
@NullMarked
package dev.heddle.plan.qos;

import org.jspecify.annotations.NullMarked;
