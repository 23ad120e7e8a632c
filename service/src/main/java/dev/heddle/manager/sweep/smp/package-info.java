/** The conversation of one sweep with the fabric's management agents. */
@NullMarked
package dev.heddle.manager.sweep.smp;

import org.jspecify.annotations.NullMarked;
