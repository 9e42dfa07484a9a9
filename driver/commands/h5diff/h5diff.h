/*
 * `simverify h5diff`: h5diff's command line, exit codes and report over our reader and our rule.
 *
 * options.c reads the command line. objects.c pairs the two files' objects by name, arrays.c
 * decides whether two datasets or attributes can be compared, and values.c counts their differences
 * as h5diff would. Where there are two of something, index 0 is the first file's, the golden's.
 */
#ifndef DRIVER_COMMANDS_H5DIFF_H5DIFF_H
#define DRIVER_COMMANDS_H5DIFF_H5DIFF_H

#include "base/strings.h"
#include "compare/scan/engine.h"
#include "driver/commands/h5diff/subset.h"
#include "readers/hdf5/hdf5.h"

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

/* options.c. Returns -1 to go on, or else the exit code, after printing why. */
int h5diff_parse(int argc, char **argv, struct h5diff_options *options);

struct h5diff {
    const struct h5diff_options *options;
    struct engine engine;
    int code; /* The exit code so far. */
    bool has_not_comparable;
    struct map targets; /* The differences in each pair of datasets that references led to. */
    int reference_depth;
};

/* Two datasets or two attributes. */
struct arrays {
    struct source *sources[2];
    const struct hdf5_node *nodes[2];
    const char *titles[2];        /* For the table of values. */
    const struct subset *subsets; /* Two, or NULL. */
};

/* objects.c. Compares the files and prints the report. Returns the exit code. */
int h5diff_run(const struct h5diff_options *options, const struct engine *engine);

/* arrays.c. Counts the differences, and prints them if the options ask for it. */
uint64_t h5diff_arrays(struct h5diff *run, const struct arrays *arrays);

/* values.c. The same for arrays whose leaf `i` goes with the second's leaf `partners[i]`. */
enum status h5diff_values(struct h5diff *run, const struct arrays *arrays, const size_t *partners,
                          uint64_t *count, struct error *error);

/* print.c. Prints unless the run is quiet. Control characters but line ends are escaped. */
void h5diff_print(const struct h5diff *run, const char *format, ...) PRINTF_LIKE(2);

/* Raises the exit code. `problem`, unless NULL, goes to standard error. */
void h5diff_raise(struct h5diff *run, int code, const char *problem);

/* Notes a pair that is skipped, which is a difference unless the options allow it. */
void h5diff_not_comparable(struct h5diff *run, const char *why);

#endif
