#include "driver/commands/command.h"
#include "driver/golden/blessing.h"
#include "driver/options/arguments.h"
#include "driver/system/shell.h"
#include "driver/system/text.h"

static int run(int argc, char **argv)
{
    struct blessing blessing = {.command_line = simverify_line((const char **)argv, (size_t)argc)};
    const struct usage usage = {
        "bless MANIFEST [OPTIONS]",
        "Takes the outputs as the goldens, keeps the previous ones, and locks their hashes.\n"
        "Refuses a benchmark whose run did not finish, or whose output is missing, stale,\n"
        "malformed or holds NaN, and blesses the rest. Exits 0 only if it refused none.",
        "  simverify bless suite.yaml --outputs run --golden golden --dry-run\n"
        "  simverify bless suite.yaml --outputs run --golden golden --note 'CUDA 12.4 inputs'",
        1,
        1,
        {{"Blessing", blessing_settings, &blessing},
         {"Suite", suite_settings, &blessing.suite},
         {NULL, freshness_settings, &blessing.freshness}},
    };
    struct strings operands;
    enum verdict verdict;
    struct error error;

    if (arguments_parse(&usage, argc, argv, &operands, &error) != STATUS_OK ||
        blessing_give(&blessing, operands.items[0], &verdict, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }
    return (int)verdict;
}

const struct command bless_command = {"bless", "take a run's outputs as the goldens", run};
