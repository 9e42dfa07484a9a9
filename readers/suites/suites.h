/* What the suites' tables of readers share. */
#ifndef READERS_SUITES_SUITES_H
#define READERS_SUITES_SUITES_H

#include "readers/binary/layout.h"
#include "readers/text/format.h"

#define FORMAT(...)                                                                                \
    .text = &(const struct text_format)                                                            \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define BOUNDS(...) .rule = {.tolerance = {__VA_ARGS__}}

/* Lines such as "7: 28" or "7) cost:28". */
#define PER_NODE(value) FORMAT(.record = {{"node", TEXT_EXACT}, {value}}, .has_words = true)

static inline void describe_bytes(struct layout *file)
{
    layout_array(file, "bytes", DTYPE_U8, DIMS(layout_rest(file, 1)));
}

/* ">" and a query's name, then its matches: three integers each, perhaps after a name. */
#define MATCH_LISTS                                                                                \
    FORMAT(.record = {{"matches"}}, .has_words = true, .may_lack_values = true,                    \
           .pick = {{.lines = "^\\s*(>[^>]|(\\w+\\s+)?-?[0-9]+\\s+-?[0-9]+\\s+-?[0-9]+\\s*$)",     \
                     .only_from_simulator = true}})

#endif
