/** Up/down routing, and the engines that differ only in how they rank switches: updn and dnup. */
@NullMarked
package dev.heddle.plan.routing.engine.updown;

import org.jspecify.annotations.NullMarked;
