/** The file of a backup: lines of JSON in gzip, which name their tables and so fit any schema and either database. */
@NullMarked
package dev.heddle.format.backup;

import org.jspecify.annotations.NullMarked;
