/** Mesh analysis, which recognises a lattice from its cabling, and what the engines for lattices share. */
@NullMarked
package dev.heddle.plan.routing.engine.lattice;

import org.jspecify.annotations.NullMarked;
