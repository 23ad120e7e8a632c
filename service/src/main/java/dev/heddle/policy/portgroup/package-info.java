/** The port groups of NVIDIA's manager, which the lists of roots, compute nodes and I/O nodes may name. */
@NullMarked
package dev.heddle.policy.portgroup;

import org.jspecify.annotations.NullMarked;
