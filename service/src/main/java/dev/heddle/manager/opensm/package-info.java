/** The files with which OpenSM takes a subnet over as it is. */
@NullMarked
package dev.heddle.manager.opensm;

import org.jspecify.annotations.NullMarked;
