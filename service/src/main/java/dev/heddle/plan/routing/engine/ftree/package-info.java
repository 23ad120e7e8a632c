/** Fat-tree routing: each destination has one main path down from the top, which all its traffic joins. */
@NullMarked
package dev.heddle.plan.routing.engine.ftree;

import org.jspecify.annotations.NullMarked;
