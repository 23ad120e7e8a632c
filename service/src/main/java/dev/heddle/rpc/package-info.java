/** The heddle.v1 services, and what they share: errors, paging, streams and names. */
@NullMarked
package dev.heddle.rpc;

import org.jspecify.annotations.NullMarked;
