/* The files that a benchmark's outputs stand for in one run, each with its golden. */
#ifndef DRIVER_RUN_OUTPUTS_H
#define DRIVER_RUN_OUTPUTS_H

#include "driver/run/run_status.h"

struct requests {
    struct request *items;
    size_t count;
};

/*
 * As files_named, with folders. A pattern such as "result*" may match one by chance. It counts if
 * folders `are_expected` by the goldens, if the pattern takes everything, or if it finds no file.
 */
struct strings outputs_named(const char *folder, struct named_file named, bool are_expected);

/*
 * A pattern gives a request for each of its matches. Where the golden is the same pattern, files
 * pair by name, and one on either side only gets a request too, as does one that only `locked`
 * still names. `is_blessing` counts the goldens that do not exist yet.
 */
struct requests outputs_with_goldens(const struct run_status *run, const char *goldens,
                                     struct strings locked, bool is_blessing);

/* The same, with another run's outputs as the goldens. */
struct requests outputs_with_run(const struct run_status *run, const struct run_status *other);

#endif
