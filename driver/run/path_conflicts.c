#include "driver/run/path_conflicts.h"

#include <string.h>

#include "driver/run/outputs.h"
#include "driver/run/plan.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "readers/folder/listing.h"

struct claims {
    struct map owners;  /* From each path that is spoken for to its owner's description. */
    struct map holders; /* The same for the folders above those paths. */
    struct map goldens; /* By identity, which a hard link shares. */
};

static void mark(struct claims *claims, const char *path, const char *owner)
{
    *map_named(&claims->owners, path) = owner;
    while (!path_is_top(path)) {
        path = path_folder(path);

        const void **holder = map_named(&claims->holders, path);
        if (same_text(*holder, owner))
            return;
        *holder = *holder ? "a golden or another benchmark's" : owner;
    }
}

static void claim_goldens(struct claims *claims, const struct suite *suite,
                          const struct benchmark *benchmark, const char *against)
{
    for (size_t i = 0; i < benchmark->request_count; i++) {
        const struct request *request = &benchmark->requests[i];
        const char *golden = path_absolute(request->golden);
        struct strings matches = against ? files_named(against, benchmark->paths[i].output)
                                         : files_named(suite->golden, benchmark->paths[i].golden);

        if (!against || strcmp(golden, path_absolute(request->output)) != 0)
            mark(claims, golden, "a golden (are --outputs and --golden the same folder?)");
        if (against)
            mark(claims, path_absolute(path_join(against, benchmark->paths[i].output.path)),
                 "in the run to compare against");
        EACH (match, matches)
            *map_named(&claims->goldens, file_identity(*match)) = *match;
    }
}

/* Nor may it lie in another's folder, or be a folder that holds another's file. */
static enum status claim(struct claims *claims, const char *name, const char *file,
                         struct error *error)
{
    const char *path = path_absolute(file), *own = permanent_printf("written by \"%s\"", name);
    const char *held = *map_named(&claims->holders, path);

    if (held && strcmp(held, own) != 0)
        return TROUBLE(error,
                       "\"%s\" would move %s aside with a file that is %s; give it a folder of "
                       "its own",
                       name, file, held);
    for (const char *at = path; !path_is_top(at); at = path_folder(at)) {
        const char *owner = *map_named(&claims->owners, at);

        if (owner && strcmp(owner, own) != 0)
            return TROUBLE(error, "\"%s\" would write %s, which is %s%s; give it a path of its own",
                           name, file, at == path ? "" : "in a folder that is ", owner);
    }
    mark(claims, path, own);
    return STATUS_OK;
}

/* A pattern's matches stay in place, so the command would write through a link to a golden. */
static enum status check_matches(struct claims *claims, const char *name, struct strings matches,
                                 struct error *error)
{
    EACH (match, matches) {
        const char *golden = *map_named(&claims->goldens, file_identity(*match));

        if (golden && !is_absent(*match))
            return TROUBLE(error, "\"%s\" could write %s, which is the same file as the golden %s",
                           name, *match, golden);
    }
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

static enum status claim_files(struct claims *claims, const struct suite *suite,
                               const struct benchmark *benchmark, struct error *error)
{
    const char *name = benchmark->name, *outputs = suite->outputs;

    TRY(claim(claims, name, plan_stream(benchmark, outputs, benchmark->log, "log"), error));
    TRY(claim(claims, name, plan_stream(benchmark, outputs, benchmark->stderr_log, "stderr"),
              error));
    for (size_t i = 0; i < benchmark->request_count; i++) {
        TRY(check_folder(suite, benchmark, benchmark->requests[i].output, error));
        TRY(claim(claims, name, benchmark->requests[i].output, error));
        if (benchmark->paths[i].output.pattern)
            TRY(check_matches(claims, name, files_named(outputs, benchmark->paths[i].output),
                              error));
    }
    return STATUS_OK;
}

enum status check_path_conflicts(const struct suite *suite, const struct manifest *running,
                                 const char *against, struct error *error)
{
    struct claims *claims = permanent_alloc(sizeof *claims);

    for (size_t i = 0; i < suite->unselected.count; i++)
        claim_goldens(claims, suite, &suite->unselected.benchmarks[i], against);
    for (size_t i = 0; i < running->count; i++)
        if (running->benchmarks[i].command)
            TRY(claim_files(claims, suite, &running->benchmarks[i], error));
    return STATUS_OK;
}

/* Entries with no configuration may share a file, to check different parts of it. */
static bool need_own_files(const struct benchmark *benchmark, const struct benchmark *other)
{
    return benchmark != other &&
           (benchmark->entry == other->entry ||
            (benchmark->config && other->config && strcmp(benchmark->config, other->config) != 0));
}

/* A folder that cannot be listed fails its own check. */
static void add_contents(const char *folder, const struct policy *policy, struct strings *files)
{
    struct listing listing = {0};
    struct arena arena = {0};

    if (is_folder(folder) &&
        listing_read(&listing, folder, &arena, &(struct error){0}) == STATUS_OK)
        for (size_t i = 0; i < listing.count; i++)
            if (policy_selects(policy, listing.files[i].name))
                strings_add(files, permanent_text(listing.files[i].path));
    free(listing.files);
    arena_clear(&arena);
}

/* With the files in its folders, since any of those may be a link. */
static struct strings output_files(const struct suite *suite, const struct benchmark *benchmark,
                                   size_t output)
{
    const struct output_paths *paths = &benchmark->paths[output];
    bool expects_folders =
        paths->golden.pattern && folders_matching(suite->golden, paths->golden.pattern).count;
    struct strings matches = outputs_named(suite->outputs, paths->output, expects_folders),
                   files = {0};

    EACH (match, matches) {
        strings_add(&files, *match);
        add_contents(*match, &benchmark->requests[output].policy, &files);
    }
    return files;
}

static void note_readers(const struct benchmark *benchmark, struct strings files,
                         struct map *readers, struct map *reasons)
{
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
        if (benchmark->log.path)
            note_readers(benchmark, files_named(suite->outputs, benchmark->log), readers, reasons);
        for (size_t at = 0; at < benchmark->request_count; at++)
            note_readers(benchmark, output_files(suite, benchmark, at), readers, reasons);
    }
    return reasons;
}
