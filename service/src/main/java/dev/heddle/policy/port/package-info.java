/** What the operator asks of ports: speeds, widths, VLs, timers and congestion control. */
@NullMarked
package dev.heddle.policy.port;

import org.jspecify.annotations.NullMarked;
