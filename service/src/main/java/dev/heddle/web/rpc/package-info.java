/** The heddle.v1 services, and what they share: errors, paging, streams and names. */
@NullMarked
package dev.heddle.web.rpc;

import org.jspecify.annotations.NullMarked;
