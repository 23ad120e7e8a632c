/** What outlasts a restart and a failover besides the policy: events, audit entries, and what the fabric was like. */
@NullMarked
package dev.heddle.manager.history;

import org.jspecify.annotations.NullMarked;
