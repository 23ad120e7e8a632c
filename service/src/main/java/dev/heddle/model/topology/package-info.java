/** What is cabled to what: immutable nodes and links, and the dense switch graph that algorithms walk. */
@NullMarked
package dev.heddle.model.topology;

import org.jspecify.annotations.NullMarked;
