/** Polls every port's counters, keeps their totals, and judges the health of links by them. */
@NullMarked
package dev.heddle.manager.counters;

import org.jspecify.annotations.NullMarked;
