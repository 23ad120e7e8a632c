/** The engine that recognises a fabric and hands it to the engine that suits it. */
@NullMarked
package dev.heddle.plan.routing.engine.auto;

import org.jspecify.annotations.NullMarked;
