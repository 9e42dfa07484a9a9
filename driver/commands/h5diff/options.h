/* h5diff's command line, with its exit codes for mistakes. */
#ifndef DRIVER_COMMANDS_H5DIFF_OPTIONS_H
#define DRIVER_COMMANDS_H5DIFF_OPTIONS_H

#include "compare/rule/policy.h"

struct h5diff_options {
    const char *files[2], *objects[2];
    const char *subsets[2]; /* What follows the '[', or NULL. */
    bool has_delta, has_relative, uses_epsilon, compares_nan_bits;
    double delta, relative;
    uint64_t most; /* Differences to count in each dataset or attribute. */
    bool is_verbose, reports, is_quiet, lists_not_comparable;
    int level;
    bool follows_links, refuses_dangling, allows_not_comparable, has_no_subsets;
    struct strings excluded_paths, excluded_attributes;
};

/* Returns -1 to go on, or else the exit code, after printing why. */
int h5diff_parse(int argc, char **argv, struct h5diff_options *options);

#endif
