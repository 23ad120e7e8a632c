/** Which port listens on which service ID, as hosts and operators have registered it. */
@NullMarked
package dev.heddle.policy.services;

import org.jspecify.annotations.NullMarked;
