/** A fabric as files for schedulers, drawings and spreadsheets. */
@NullMarked
package dev.heddle.export;

import org.jspecify.annotations.NullMarked;
