/* cp's file, which ISPASS's CP writes too. */
#ifndef READERS_SUITES_PARBOIL_CP_H
#define READERS_SUITES_PARBOIL_CP_H

#include "readers/text/format.h"

/* Only the first 17 rows are printed. The checksum covers the whole plane. */
#define CP_FORMAT(checksum_rule)                                                                   \
    {                                                                                              \
        .header = {{"grid x", TEXT_COUNT},                                                         \
                   {"grid y", TEXT_EXACT},                                                         \
                   {"grid z", TEXT_EXACT},                                                         \
                   {"atoms", TEXT_EXACT},                                                          \
                   {"checksum", .rule = (checksum_rule)}},                                         \
        .record = {{"potential"}}, .shape = {"17", "grid x"}, .axes = {"grid row", "grid column"}, \
    }

#endif
