#include "compare/tuning/calibration.h"
#include "driver/check/check.h"
#include "driver/commands/command.h"
#include "driver/commands/tuning/calibrating.h"
#include "driver/commands/tuning/proposal.h"
#include "driver/options/arguments.h"
#include "driver/system/files.h"
#include "driver/system/pool.h"
#include "driver/system/text.h"

enum {
    DEFAULT_MARGIN = 3,
    MAX_MARGIN = 1000
};

struct options {
    struct calibrating calibrating;
    const char *json;
};

static const struct setting own_settings[] = {
    {"margin", "X", "allow X times the errors seen (default: 3)", to_amount,
     offsetof(struct options, calibrating.margin)},
    {"json", "FILE", "write the result as JSON; - for standard output", to_text,
     offsetof(struct options, json)},
    {0},
};

static enum status check_runs(const struct strings *runs, const char *json, struct error *error)
{
    for (size_t i = 0; i < runs->count; i++) {
        TRY(file_check_spared(json, runs->items[i], error));
        for (size_t other = 0; other < min_u64(i, MAX_RUNS); other++)
            if (same_file(runs->items[other], runs->items[i]))
                return TROUBLE(error, "%s and %s are the same file, not two runs",
                               runs->items[other], runs->items[i]);
    }
    return STATUS_OK;
}

static enum status parse(struct options *options, int argc, char **argv, struct error *error)
{
    struct calibrating *calibrating = &options->calibrating;
    struct request *request = &calibrating->request;
    const struct usage usage = {
        "calibrate [OPTIONS] RUN RUN...",
        "Proposes a tolerance from outputs that are all trusted, as lines for a manifest.\n"
        "Exits 0 with a proposal, 1 if the runs differ too much for any golden, 2 on error.",
        "  simverify calibrate --type f32 gpu-1.bin gpu-2.bin cpu.bin\n"
        "  simverify calibrate --margin 5 --exclude 'timing*' a100.h5 h100.h5 cpu.h5",
        2,
        SIZE_MAX,
        {{"Calibration", own_settings, options},
         {"Formats", format_settings, request},
         {"Fields", field_settings, request},
         {"Text", text_settings, request}},
    };

    TRY(arguments_parse(&usage, argc, argv, &calibrating->runs, error));
    if (calibrating->margin < 1 || calibrating->margin > MAX_MARGIN)
        return TROUBLE(error, "--margin: expected 1 to %d, found %g", MAX_MARGIN,
                       calibrating->margin);
    TRY(check_runs(&calibrating->runs, options->json, error));
    TRY(request_check(request, error));
    return check_engine(1, &calibrating->engine, error);
}

static json_t *work(void *calibrating, size_t job)
{
    (void)job;
    return calibrating_run(calibrating);
}

static int run(int argc, char **argv)
{
    struct options options = {.calibrating.margin = DEFAULT_MARGIN};
    struct error error;

    if (parse(&options, argc, argv, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }

    json_t *result = json_document(pool_run_one(work, &options.calibrating));
    enum verdict verdict = get_verdict(result);

    if (options.json && json_save(result, options.json, &error) != STATUS_OK) {
        complain("%s", error.message);
        verdict = VERDICT_ERROR;
    } else if (verdict != VERDICT_PASS) {
        complain("%s", get_text(result, "reason"));
    } else if (!is_standard_output(options.json)) {
        proposal_print(stdout, result);
    }
    json_decref(result);
    return (int)verdict;
}

const struct command calibrate_command = {"calibrate", "propose a tolerance from trusted runs",
                                          run};
