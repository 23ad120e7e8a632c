/** Which LIDs the end ports get. */
@NullMarked
package dev.heddle.plan.lid;

import org.jspecify.annotations.NullMarked;
