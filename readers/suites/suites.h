/*
 * The readers of benchmark suites. Each suite is one file, and a reader is one
 * row of its first table: its name, a summary, how its file is laid out, and its default bounds.
 *
 *     {"pannotia/bc", "text: each node's centrality", FORMAT(.record = {{"centrality"}}),
 *      BOUNDS(.abs = 1e-6, .rel = 1e-4)},
 *
 * FORMAT describes a text file (readers/text/format.h), and `.describe` a binary one
 * (readers/binary/layout.h). A second table says how its programs are run (programs.h). A new
 * suite's tables are named once, in readers/registry.c.
 */
#ifndef READERS_SUITES_SUITES_H
#define READERS_SUITES_SUITES_H

#include "readers/binary/layout.h"
#include "readers/suites/programs.h"
#include "readers/text/format.h"

#define FORMAT(...)                                                                                \
    .text = &(const struct text_format)                                                            \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define PROGRAMS(table) .programs = (table), .count = COUNT_OF(table)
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

/* Only the first 17 rows of cp's plane are printed. The checksum covers all of it. */
#define CP_FILE(checksum_rule)                                                                     \
    "text: grid size, atom count, a checksum, and 17 rows of potentials",                          \
        FORMAT(.header = {{"grid x", TEXT_COUNT},                                                  \
                          {"grid y", TEXT_EXACT},                                                  \
                          {"grid z", TEXT_EXACT},                                                  \
                          {"atoms", TEXT_EXACT},                                                   \
                          {"checksum", .rule = (checksum_rule)}},                                  \
               .record = {{"potential"}}, .shape = {"17", "grid x"},                               \
               .axes = {"grid row", "grid column"})

#endif
