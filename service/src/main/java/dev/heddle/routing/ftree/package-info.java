/** Fat-tree routing: each destination has one main path down from the top, which all its traffic joins. */
@NullMarked
package dev.heddle.routing.ftree;

import org.jspecify.annotations.NullMarked;
