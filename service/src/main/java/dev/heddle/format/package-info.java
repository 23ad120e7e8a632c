/** The text files of the InfiniBand world, read as people have them and written as other tools expect them. */
@NullMarked
package dev.heddle.format;

import org.jspecify.annotations.NullMarked;
