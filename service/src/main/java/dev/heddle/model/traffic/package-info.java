/** Who sends to whom in a job. */
@NullMarked
package dev.heddle.model.traffic;

import org.jspecify.annotations.NullMarked;
