#include "driver/commands/h5diff/h5diff.h"
#include "driver/commands/command.h"
#include "driver/jobs/pool.h"
#include "driver/options/request.h"
#include "driver/system/text.h"

static void work(const struct pool *pool, size_t job, void *result)
{
    struct judgement *judgement = result;
    struct engine engine;
    struct error error;

    (void)job;
    judge_status(judgement, engine_choose(1, &engine, &error), &error);
    if (judgement->verdict != VERDICT_PASS)
        return;

    enum verdict verdict = (enum verdict)h5diff_run(pool->context, &engine);
    if (fflush(stdout) != 0 || ferror(stdout))
        judge(judgement, CAUSE_SETUP, "cannot write to standard output");
    judge_like(judgement, &(struct judgement){verdict});
}

/* It has h5diff's command line and writes no report, so it needs no task. */
static int run(int argc, char **argv)
{
    struct h5diff_options options;
    struct judgement judgement;
    int code = h5diff_parse(argc, argv, &options);

    if (code >= 0)
        return code;

    /* In a process of its own, so that a file that crashes HDF5 still ends in exit code 2. */
    pool_run_one(&judgement_schema, work, &options, &judgement);
    if (judgement.reason)
        complain("%s", judgement.reason);
    return (int)judgement.verdict;
}

const struct command h5diff_command = {"h5diff", "compare HDF5 files with h5diff's command line",
                                       run};
