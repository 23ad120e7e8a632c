/** What a new master keeps of its predecessor's work. */
@NullMarked
package dev.heddle.manager.sweep.takeover;

import org.jspecify.annotations.NullMarked;
