#include "driver/commands/command.h"
#include "driver/suite/suite_command.h"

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

    return (int)night_command(&night, &usage, argc, argv);
}

const struct command verify_command = {"verify", "check every benchmark in a manifest", run};
