/** The congestion-control class of annex A10: when switches mark packets, and how adapters slow down. */
@NullMarked
package dev.heddle.ib.congestion;

import org.jspecify.annotations.NullMarked;
