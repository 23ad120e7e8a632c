/** Answers questions about forwarding tables: paths, hop counts, balance and who depends on a link. */
@NullMarked
package dev.heddle.analysis;

import org.jspecify.annotations.NullMarked;
