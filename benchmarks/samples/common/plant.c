#include "common/plant.h"

#include <stdio.h>
#include <string.h>

static const struct planted_bug no_bug = {.id = BUG_NONE};

static const struct planted_bug bugs[] = {
    {BUG_LANE, "lane", "coulomb", "lane 31 of each warp drops the last atom"},
    {BUG_TAIL, "tail", "spmv", "the grid is rounded down, so the last rows are never written"},
    {BUG_HALO, "halo", "stencil", "cells on a tile's edge do not see the next tile"},
    {BUG_PRECISION, "precision", "gemm", "results keep only 10 mantissa bits"},
    {BUG_WRAP, "wrap", "sad", "pixel differences wrap around at 8 bits"},
    {BUG_MASK, "mask", "wave", "lane 31 of each warp is masked off in one kernel"},
};

enum {
    BUG_COUNT = sizeof bugs / sizeof bugs[0]
};

static void list_bugs(const char *setting)
{
    fprintf(stderr, "unknown BUG \"%s\"; the valid values are:\n", setting);
    fprintf(stderr, "  %-10s the same as %s\n", "1", bugs[0].name);
    for (int i = 0; i < BUG_COUNT; i++)
        fprintf(stderr, "  %-10s in %s, %s\n", bugs[i].name, bugs[i].sample_name, bugs[i].effect);
}

const struct planted_bug *choose_bug(const char *setting, const char *sample_name)
{
    if (!setting || !*setting)
        return &no_bug;
    if (strcmp(setting, "1") == 0)
        setting = bugs[0].name;
    for (int i = 0; i < BUG_COUNT; i++) {
        if (strcmp(setting, bugs[i].name) == 0)
            return strcmp(sample_name, bugs[i].sample_name) == 0 ? &bugs[i] : &no_bug;
    }
    list_bugs(setting);
    return NULL;
}
