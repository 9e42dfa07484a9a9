#include <errno.h>
#include <signal.h>
#include <string.h>

#include "compare/simd/simd.h"
#include "driver/commands/command.h"
#include "driver/options/request.h"
#include "driver/options/spelling.h"
#include "driver/system/text.h"
#include "readers/hdf5/library.h"

/* clang-format off */
#define COMMANDS(X) \
    X(verify_command) \
    X(diff_command) \
    X(capture_command) \
    X(run_command) \
    X(log_command) \
    X(bless_command) \
    X(init_command) \
    X(merge_command) \
    X(calibrate_command) \
    X(audit_command) \
    X(inspect_command) \
    X(readers_command) \
    X(h5diff_command)
/* clang-format on */

#define DECLARE(name) extern const struct command name;
#define ADDRESS(name) &(name),

COMMANDS(DECLARE)

static const struct command *const commands[] = {COMMANDS(ADDRESS)};

static void print_help(FILE *out)
{
    fputs("Usage: simverify COMMAND [OPTIONS]\n\n"
          "Checks GPU benchmark outputs against golden references.\n"
          "Exits 0 for pass, 1 for fail and 2 for error.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n`simverify COMMAND --help` has options and examples; `simverify --version` the build.\n",
        out);
}

static int print_version(void)
{
    unsigned hdf5[3];
    struct engine engine;
    struct error error;

    if (engine_choose(1, &engine, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }
    hdf5_version(hdf5);
    printf("simverify %s\nHDF5 %u.%u.%u\ninstruction set: %s\n", SIMVERIFY_VERSION, hdf5[0],
           hdf5[1], hdf5[2], engine.simd->name);
    return VERDICT_PASS;
}

static int dispatch(int argc, char **argv)
{
    if (strcmp(program_invocation_short_name, "h5diff") == 0)
        return h5diff_command.run(argc, argv);
    if (argc < 2) {
        print_help(stderr);
        return VERDICT_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0)
        return print_version();
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return VERDICT_PASS;
    }

    struct suggestion nearest = {.word = argv[1]};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i]->name) == 0)
            return commands[i]->run(argc - 1, argv + 1);
        suggestion_offer(&nearest, commands[i]->name);
    }
    complain("unknown command \"%s\"; did you mean \"%s\"?", argv[1], nearest.best);
    return VERDICT_ERROR;
}

int main(int argc, char **argv)
{
    /* A write that fails should end as an "error" with a message, not as a signal. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* If it came ignored, the children's exit codes would be lost. */

    int code = dispatch(argc, argv);
    if (code < VERDICT_ERROR && (fflush(stdout) != 0 || ferror(stdout))) {
        complain("cannot write to standard output: %s", strerror(errno));
        return VERDICT_ERROR;
    }
    return code;
}
