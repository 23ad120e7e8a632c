/** The local search that lowers loads by changing single entries, for the engines and for repair. */
@NullMarked
package dev.heddle.plan.routing.balance;

import org.jspecify.annotations.NullMarked;
