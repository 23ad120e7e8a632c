/** The performance-management class: a port's traffic and error counters. */
@NullMarked
package dev.heddle.ib.perf;

import org.jspecify.annotations.NullMarked;
