/** Why hosts are slow and why they cannot talk, worked out from a snapshot and the history. */
@NullMarked
package dev.heddle.manager.diagnosis;

import org.jspecify.annotations.NullMarked;
