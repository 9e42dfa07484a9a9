/* What one run directory of an Accel-Sim tree shows of its job. */
#ifndef DRIVER_COMMANDS_INIT_JOB_H
#define DRIVER_COMMANDS_INIT_JOB_H

#include "driver/commands/init/command_line.h"
#include "driver/run/hardware.h"
#include "readers/log/log.h"

#define JOB_LOG "*.o[0-9]*"
#define JOB_STDERR "*.e[0-9]*"

struct job {
    const char *config;
    const char *directory;  /* Absolute. */
    const char *executable; /* NULL in trace mode, or if the script does not say. */
    struct command_line arguments;
    const char *data; /* The folder that "data" links to, or NULL. */

    const char *capture; /* The file that `simverify capture` writes, or NULL. */
    bool captures_results_only;

    const char *log_path;
    struct log_summary log;
    bool is_trace_mode;
    bool stops_at_limit; /* Of instructions, which its configuration sets. */
};

/* `app` is the name of the application's folder. */
void job_read(struct job *job, const char *app, const char *directory);

#endif
