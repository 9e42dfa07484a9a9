#include "driver/commands/command.h"
#include "driver/night.h"
#include "driver/support/arguments.h"
#include "driver/support/text.h"

static int run(int argc, char **argv)
{
    struct night night = {0};
    const struct usage usage = {
        "verify MANIFEST [OPTIONS]",
        "Checks every benchmark in a manifest, prints a table, and writes the reports.\n"
        "Exits with the highest of the benchmarks' codes: 0 pass, 1 fail, 2 error.",
        "  simverify verify suite.yaml --outputs run --golden golden\n"
        "  simverify verify suite.yaml --outputs run --golden golden --only 'mri-*' --since 12h\n"
        "  simverify verify suite.yaml --outputs simulator-run --against gpu-run",
        1,
        1,
        {NIGHT_OPTIONS(night)},
    };
    struct patterns operands;
    struct error error;

    if (arguments_parse(&usage, argc, argv, &operands, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }
    return (int)night_carry_out(&night, operands.items[0]);
}

const struct command verify_command = {"verify", "check every benchmark in a manifest", run};
