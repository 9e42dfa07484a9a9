/* A command's command line: parsing it, and its --help. */
#ifndef DRIVER_OPTIONS_ARGUMENTS_H
#define DRIVER_OPTIONS_ARGUMENTS_H

#include "driver/options/settings.h"

enum {
    MAX_OPTION_GROUPS = 10
};

struct option_group {
    const char *title;
    const struct setting *settings;
    void *target;
};

struct usage {
    const char *synopsis; /* What follows "simverify ". */
    const char *description, *examples;
    size_t min_operands, max_operands;
    struct option_group groups[MAX_OPTION_GROUPS];
    bool reads_folders; /* A folder among the operands is read with all that it holds. */
};

/*
 * `argv[0]` is the command's name. Applies every valid option, and reports the first problem.
 * `*groups` gets a bit for each group that was used. Prints the help and exits if it is asked for.
 */
enum status arguments_parse(const struct usage *usage, int argc, char **argv,
                            struct strings *operands, unsigned *groups, struct error *error);

#endif
