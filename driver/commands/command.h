/*
 * The commands. Each has a file that declares its options and says what its work is; main.c lists
 * them. All end in task_run, which keeps two promises for them: a report never replaces the user's
 * data, and once a command starts, no report that it was told to write still says an earlier pass.
 */
#ifndef DRIVER_COMMANDS_COMMAND_H
#define DRIVER_COMMANDS_COMMAND_H

#include "driver/options/arguments.h"
#include "driver/result/result.h"

struct command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv); /* `argv[0]` is the name. Returns the exit code. */
};

struct report_file {
    const char *path;                             /* "-" is standard output. */
    void (*write)(FILE *out, const void *result); /* NULL for JSON. */
    bool keeps_earlier;                           /* The one before stays, under earlier_report. */
    bool is_moved, is_refused;                    /* task_run's own. */
};

/* A command's own struct begins with one. */
struct task {
    struct judgement *result;    /* The head of its result, zeroed. */
    const struct schema *schema; /* The result's, if it can be written as JSON. */

    /* Optional. Adds to `reports`, from those options that were valid. */
    enum status (*plan)(struct task *task, struct error *error);
    /* Only if all the options were. If it fails, the result is an error with that reason. */
    enum status (*work)(struct task *task, struct error *error);
    /* Optional. Completes the result, however the work went. */
    void (*conclude)(struct task *task);
    /* Optional. Unless the work failed, or a report goes to standard output. */
    void (*print)(const struct task *task);

    struct strings operands;
    unsigned given; /* A bit for each of the usage's groups that an option came from. */
    const char *json;
    LIST_OF(struct report_file) reports;
};

extern const struct setting json_settings[]; /* --json, for a struct task. */

/* Returns the exit code. */
int task_run(struct task *task, const struct usage *usage, int argc, char **argv);

/* For the work: fails if a report would replace one of these. The operands are spared already. */
enum status task_spare(struct task *task, struct strings inputs, struct error *error);

/* Where a report waits once it is moved aside. */
const char *earlier_report(const char *path);

#endif
