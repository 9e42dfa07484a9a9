#include "driver/commands/h5diff/h5diff.h"
#include "driver/check/check.h"
#include "driver/commands/command.h"
#include "driver/system/pool.h"
#include "driver/system/text.h"

static json_t *work(void *options, size_t job)
{
    json_t *result = json_object();
    struct engine engine;
    struct error error;
    int code = check_engine(1, &engine, &error) == STATUS_OK ? h5diff_run(options, &engine) : -1;

    (void)job;
    if (code < 0)
        set_verdict(result, VERDICT_ERROR, error.message);
    else if (fflush(stdout) != 0 || ferror(stdout))
        set_verdict(result, VERDICT_ERROR, "cannot write to standard output");
    else
        set_verdict(result, (enum verdict)code, NULL);
    return result;
}

static int run(int argc, char **argv)
{
    struct h5diff_options options;
    int code = h5diff_parse(argc, argv, &options);

    if (code >= 0)
        return code;

    /* In a process of its own, so that a file that crashes HDF5 still ends in exit code 2. */
    json_t *result = pool_run_one(work, &options);

    if (get_text(result, "reason")[0])
        complain("%s", get_text(result, "reason"));
    code = (int)get_verdict(result);
    json_decref(result);
    return code;
}

const struct command h5diff_command = {"h5diff", "compare HDF5 files with h5diff's command line",
                                       run};
