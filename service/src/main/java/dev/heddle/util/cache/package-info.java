/** Results that are kept until what they depend on changes. */
@NullMarked
package dev.heddle.util.cache;

import org.jspecify.annotations.NullMarked;
