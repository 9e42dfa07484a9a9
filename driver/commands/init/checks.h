/* Chooses everything that a program's run can be checked by, and adds it to a draft's entry. */
#ifndef DRIVER_COMMANDS_INIT_CHECKS_H
#define DRIVER_COMMANDS_INIT_CHECKS_H

#include "driver/commands/init/command_line.h"
#include "driver/commands/init/draft.h"
#include "readers/suites/programs.h"

struct checked_run {
    const struct program *program; /* Never NULL. */
    struct command_line arguments;
    const char *folder, *log;  /* As the entry writes them. */
    const char *golden_folder; /* The same. NULL if goldens have their outputs' paths. */
    const char *own_golden;    /* One that came with the suite, or NULL. */

    bool is_captured, captures_results_only;
    const char *capture_file; /* In the run's folder. NULL if `simverify run` chooses it. */
    bool checks_itself;       /* Its log shows so, whatever is known of the program. */
    bool shares_data;         /* Other configurations write to the same data folder. */

    /* Of runs that have been made, which show what this build of the program writes. */
    struct strings directories, logs;
    bool is_rebuilt; /* The user is to follow the comments, and so every result is expected. */
};

/* The row for an executable and its arguments. That of an unknown program is empty. */
const struct program *program_find(const char *executable, const char *arguments,
                                   const struct benchmark_suite **suite);

const char *program_executable(const struct benchmark_suite *suite, const struct program *program);

/* Returns the names of the results' goldens. */
struct strings draft_checks(struct draft *draft, const struct checked_run *run);

#endif
