/** Requests and responses over one port: windows, timeouts, retries, and the dispatch of incoming requests. */
@NullMarked
package dev.heddle.ib.transport;

import org.jspecify.annotations.NullMarked;
