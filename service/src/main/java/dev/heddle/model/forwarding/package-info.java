/** Forwarding state as plain data, shared by the engines that make it and the verifier that judges it. */
@NullMarked
package dev.heddle.model.forwarding;

import org.jspecify.annotations.NullMarked;
