#include "driver/run/path_conflicts.h"

#include <string.h>

#include "driver/run/plan.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"

/* `owners` maps each file that is spoken for to its owner's description. */
static void claim_goldens(struct map *owners, const struct benchmark *benchmark,
                          const char *against)
{
    for (size_t i = 0; i < benchmark->request_count; i++) {
        const struct request *request = &benchmark->requests[i];
        const char *golden = path_absolute(request->golden);

        if (!against || strcmp(golden, path_absolute(request->output)) != 0)
            *map_named(owners, golden) = "a golden (are --outputs and --golden the same folder?)";
        if (against)
            *map_named(owners, path_absolute(path_join(against, benchmark->paths[i].output.path))) =
                "in the run to compare against";
    }
}

static enum status claim(struct map *owners, const char *name, const char *file,
                         struct error *error)
{
    const void **owner = map_named(owners, path_absolute(file));
    const char *own = permanent_printf("written by \"%s\"", name);

    if (*owner && strcmp(*owner, own) != 0)
        return TROUBLE(error, "\"%s\" would write %s, which is %s; give it a path of its own", name,
                       file, (const char *)*owner);
    *owner = own;
    return STATUS_OK;
}

/* A folder that is an output is moved aside whole, with all that it holds. */
static enum status check_folder(const struct suite *suite, const struct benchmark *benchmark,
                                const char *output, struct error *error)
{
    const char *kept[] = {suite->outputs, suite->golden, suite->manifest.path, "."};

    for (size_t i = 0; is_folder(output) && i < COUNT_OF(kept); i++)
        if (path_within(path_absolute(output), path_absolute(kept[i])))
            return TROUBLE(error, "the output of \"%s\", %s, holds %s; give it a folder of its own",
                           benchmark->name, output, kept[i]);
    return STATUS_OK;
}

static enum status claim_files(struct map *owners, const struct suite *suite,
                               const struct benchmark *benchmark, struct error *error)
{
    const char *name = benchmark->name, *outputs = suite->outputs;

    TRY(claim(owners, name, plan_stream(benchmark, outputs, benchmark->log, "log"), error));
    TRY(claim(owners, name, plan_stream(benchmark, outputs, benchmark->stderr_log, "stderr"),
              error));
    for (size_t i = 0; i < benchmark->request_count; i++) {
        TRY(check_folder(suite, benchmark, benchmark->requests[i].output, error));
        TRY(claim(owners, name, benchmark->requests[i].output, error));
    }
    return STATUS_OK;
}

enum status check_path_conflicts(const struct suite *suite, const struct manifest *running,
                                 const char *against, struct error *error)
{
    struct map *owners = NEW(struct map, 0);

    for (size_t i = 0; i < suite->unselected.count; i++)
        claim_goldens(owners, &suite->unselected.benchmarks[i], against);
    for (size_t i = 0; i < running->count; i++)
        if (running->benchmarks[i].command)
            TRY(claim_files(owners, suite, &running->benchmarks[i], error));
    return STATUS_OK;
}

/* Entries with no configuration may share a file, to check different parts of it. */
static bool need_own_files(const struct benchmark *benchmark, const struct benchmark *other)
{
    return benchmark != other &&
           (benchmark->entry == other->entry ||
            (benchmark->config && other->config && strcmp(benchmark->config, other->config) != 0));
}

static void note_readers(const struct suite *suite, const struct benchmark *benchmark,
                         struct named_file named, struct map *readers, struct map *reasons)
{
    struct strings files = named.path ? files_named(suite->outputs, named) : (struct strings){0};

    EACH (file, files) {
        const void **slot = map_named(readers, file_identity(*file));
        const struct benchmark *other = *slot;

        if (other && need_own_files(benchmark, other))
            *map_named(reasons, other->name) = *map_named(reasons, benchmark->name) =
                permanent_printf(
                    "\"%s\" and \"%s\" would both be judged by %s; put {name} in the path",
                    other->name, benchmark->name, *file);
        *slot = benchmark;
    }
}

struct map *find_shared_files(const struct suite *suite)
{
    struct map *readers = NEW(struct map, 0), *reasons = NEW(struct map, 0);

    for (size_t i = 0; i < suite->unselected.count; i++) {
        const struct benchmark *benchmark = &suite->unselected.benchmarks[i];

        if (!benchmark->config && benchmark->name == benchmark->entry)
            continue;
        note_readers(suite, benchmark, benchmark->log, readers, reasons);
        for (size_t at = 0; at < benchmark->request_count; at++)
            note_readers(suite, benchmark, benchmark->paths[at].output, readers, reasons);
    }
    return reasons;
}
