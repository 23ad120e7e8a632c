/** What the fabric's devices last reported or acknowledged, as immutable values. */
@NullMarked
package dev.heddle.model.fabric;

import org.jspecify.annotations.NullMarked;
