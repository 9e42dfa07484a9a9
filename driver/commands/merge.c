#include "driver/commands/command.h"
#include "driver/options/arguments.h"
#include "driver/report/publish.h"
#include "driver/suite/merging.h"
#include "driver/system/text.h"

static const struct setting settings[] = {
    {"run_id", "TEXT", "the id that every shard must have", to_text},
    {0},
};

static enum status check_shards_spared(const struct publication *publication,
                                       const struct strings *places, struct error *error)
{
    for (size_t i = 0; i < places->count; i++)
        TRY(publish_check_spared(publication, shard_files_at(places->items[i]), error));
    return STATUS_OK;
}

static int run(int argc, char **argv)
{
    struct publication publication = {0};
    const char *run_id = NULL;
    const struct usage usage = {
        "merge FILE_OR_FOLDER... [OPTIONS]",
        "Joins the results of `verify --shard` or `run --shard` into one report and verdict.\n"
        "It is an error if a shard is missing, repeated or from another run.",
        "  simverify verify suite.yaml --shard 1/2 --run-id monday --results shards\n"
        "  simverify verify suite.yaml --shard 2/2 --run-id monday --results shards\n"
        "  simverify merge shards --run-id monday --results results",
        1,
        SIZE_MAX,
        {{"Shards", settings, &run_id}, {"Reports", publication_settings, &publication}},
    };
    struct strings operands;
    struct error error;

    if (arguments_parse(&usage, argc, argv, &operands, &error) != STATUS_OK ||
        publish_prepare(&publication, &error) != STATUS_OK ||
        check_shards_spared(&publication, &operands, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }

    json_t *report = merge_shards(&operands, run_id);
    if (publish_read_baseline(&publication, &error) != STATUS_OK &&
        get_verdict(report) != VERDICT_ERROR)
        set_verdict(report, VERDICT_ERROR, error.message);
    return (int)publish(&publication, report);
}

const struct command merge_command = {"merge", "join the results of a suite's shards", run};
