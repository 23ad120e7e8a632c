/** A fabric as files for schedulers, drawings and spreadsheets. */
@NullMarked
package dev.heddle.format.export;

import org.jspecify.annotations.NullMarked;
