/* The manifests in benchmarks/, which run a whole suite with its usual arguments. */
#include <string.h>

#include "driver/commands/init/checks.h"
#include "driver/commands/init/trees.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"

#define SAY(draft, ...) strings_add(&(draft)->heading, permanent_printf(__VA_ARGS__))

/* The log is named only where it is needed, so that a folder of bare results can be checked too. */
static bool needs_log(const struct program *program)
{
    return !program->results[0].files || (program->results[1].reader && !program->results[1].files);
}

static void add_program(struct draft *draft, const struct benchmark_suite *suite,
                        const struct program *program, bool captures_all)
{
    const char *executable = program_executable(suite, program), *link = "";
    const char *log = needs_log(program) ? path_join(program->name, "run.log") : NULL;

    /* Some programs open their inputs there without being told. */
    if (suite->data)
        link = permanent_printf("ln -sfn \"$GPUAPPS_ROOT/data_dirs/%s/%s/data\" data && ",
                                suite->data, executable);
    draft_entry(draft, program->name);
    draft_key(draft, "command",
              permanent_printf("%s\"$GPUAPPS_ROOT/bin/$CUDA_VERSION/release/%s\"%s%s", link,
                               executable, *program->arguments ? " " : "", program->arguments));
    if (log)
        draft_key(draft, "log", log);
    draft_checks(draft, &(struct checked_run){program, command_line_read(program->arguments),
                                              program->name, log,
                                              .is_captured = captures_all && !program->unsteady,
                                              .is_rebuilt = !captures_all});
}

/* Parboil has a tree of its own, and goldens in it. The arguments name the data set. */
static void add_parboil_program(struct draft *draft, const struct program *program, bool captures)
{
    struct command_line arguments = command_line_read(program->arguments);
    const char *input = strstr(program->arguments, "./data/") + strlen("./data/");
    const char *name = program->name;
    const char *set = permanent_printf("%.*s", (int)strcspn(input, "/"), input);

    draft_entry(draft, permanent_printf("%s-%s", name, set));
    draft_key(draft, "command",
              permanent_printf("ln -sfn ../../../../datasets/%s data && "
                               "../../build/cuda_default/%s %s",
                               name, name, program->arguments));
    draft_checks(draft, &(struct checked_run){
                            program, arguments, permanent_printf("benchmarks/%s/run/%s", name, set),
                            .golden_folder = permanent_printf("datasets/%s/%s/output", name, set),
                            .is_captured = captures && !program->unsteady});
}

static void add_heading(struct draft *draft, const struct benchmark_suite *suite, bool is_parboil)
{
    const char *path = permanent_printf("benchmarks/%s.yaml", suite->name);

    if (is_parboil) {
        SAY(draft, "%s, compiled for cuda. Give its root as both folders:", suite->title);
        SAY(draft, "%s", "");
        SAY(draft, "    simverify run %s --outputs ~/parboil --golden ~/parboil", path);
    } else {
        SAY(draft, "%s, as gpu-app-collection builds it. Name that folder, and run:", suite->title);
        SAY(draft, "%s", "");
        SAY(draft, "    export GPUAPPS_ROOT=~/gpu-app-collection CUDA_VERSION=11.0");
        SAY(draft, "    simverify run %s --outputs runs --golden golden", path);
    }
    SAY(draft, "%s", "");
    SAY(draft, "`simverify init --suite %s` prints this file. With --capture it checks",
        suite->name);
    SAY(draft, "the values of every program, and none has to be rebuilt.");
}

enum status draft_shipped(struct draft *draft, const char *name, bool captures_all,
                          struct error *error)
{
    const struct benchmark_suite *suite;
    struct strings names = {0};
    bool is_parboil = strcmp(name, "parboil") == 0;

    for (size_t i = 0; (suite = benchmark_suite_at(i)) && !same_text(suite->name, name); i++)
        if (suite->name)
            strings_add(&names, suite->name);
    if (!suite)
        return TROUBLE(error, "--suite: expected one of %s; found \"%s\"",
                       strings_joined(names, ", "), name);
    draft->kind = suite->title;
    add_heading(draft, suite, is_parboil);
    for (const struct program *program = suite->programs; program < suite->programs + suite->count;
         program++) {
        if (program->arguments && is_parboil)
            add_parboil_program(draft, program, captures_all);
        else if (program->arguments)
            add_program(draft, suite, program, captures_all);
    }
    return STATUS_OK;
}
