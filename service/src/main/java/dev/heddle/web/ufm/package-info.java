/** The REST routes that NVIDIA UFM's open-source clients call, as a thin layer over the first subnet's partitions. */
@NullMarked
package dev.heddle.web.ufm;

import org.jspecify.annotations.NullMarked;
