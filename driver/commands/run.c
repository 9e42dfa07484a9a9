#include "driver/commands/command.h"
#include "driver/suite/suite_command.h"

static int run(int argc, char **argv)
{
    struct runner runner = {0};
    struct night night = {.verification.follows_run = true, .runner = &runner};
    const struct usage usage = {
        "run MANIFEST [OPTIONS]",
        "Runs each benchmark's \"command\" in its \"directory\" (default: its output's folder),\n"
        "keeps its logs and exit code, then verifies the suite and exits as `verify` does.\n"
        "Earlier outputs and logs move to a simverify-earlier/ folder beside them.",
        "  simverify run suite.yaml --outputs run --golden golden -j 8 --time-limit 6h\n"
        "  simverify run suite.yaml --outputs run --golden golden --resume\n"
        "  simverify run suite.yaml --outputs run --golden golden --launcher oclgrind\n"
        "with a suite.yaml such as\n"
        "  version: 1\n"
        "  benchmarks:\n"
        "    - name: bfs\n"
        "      command: \"{manifest}/bin/bfs {manifest}/data/graph.txt\"\n"
        "      env: {CUDA_LAUNCH_BLOCKING: 1}\n"
        "      reader: rodinia/bfs\n"
        "      output: bfs/result.txt",
        1,
        1,
        {{"Running", runner_settings, &runner}, NIGHT_OPTIONS(night)},
    };

    return (int)night_command(&night, &usage, argc, argv);
}

const struct command run_command = {"run", "run a manifest's commands, then verify them", run};
