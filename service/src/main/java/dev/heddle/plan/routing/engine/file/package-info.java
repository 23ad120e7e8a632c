/** Routes that were computed elsewhere. */
@NullMarked
package dev.heddle.plan.routing.engine.file;

import org.jspecify.annotations.NullMarked;
