/** The seam between a manager and its fabric: one local port, with the semantics of Linux's umad device. */
@NullMarked
package dev.heddle.ib.port;

import org.jspecify.annotations.NullMarked;
