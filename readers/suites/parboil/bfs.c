#include "readers/text/format.h"

static const struct text_format format = {
    .header = {{"nodes", TEXT_COUNT}},
    .record = {{"node", TEXT_EXACT}, {"distance"}},
    .shape = {"nodes"},
    .axes = {"node"},
};

const struct reader parboil_bfs = {
    .name = "parboil/bfs",
    .summary = "text: a node count, then each node's index and distance",
    .text = &format,
};
