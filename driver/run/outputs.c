#include "driver/run/outputs.h"

#include <string.h>
#include <sys/stat.h>

#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"

/* A pattern's matches. Their names are what follows `base`, the last folder without a wildcard. */
struct matches {
    const char *base, *tail;
    struct strings files;
};

static struct matches split(const char *folder, struct named_file named, struct strings files)
{
    const char *base = named.path, *pattern = named.pattern;

    while (pattern && has_wildcard(pattern)) {
        base = path_folder(base);
        pattern = path_folder(pattern);
    }

    const char *tail = path_within(base, named.path);
    return (struct matches){strcmp(base, ".") == 0 && folder[0] ? folder : path_join(folder, base),
                            tail ? tail : named.path, files};
}

static const char *name_of(const struct matches *matches, const char *file)
{
    const char *name = path_within(matches->base, file);

    return name ? name : file;
}

struct strings outputs_named(const char *folder, struct named_file named, bool are_expected)
{
    struct strings files = files_named(folder, named), folders = {0};
    bool has_files = !is_absent(files.items[0]);

    if (named.pattern && is_absent(path_join(folder, named.path)) &&
        (are_expected || !has_files || strcmp(path_name(named.pattern), "*") == 0))
        folders = folders_matching(folder, named.pattern);
    if (folders.count && !has_files)
        return folders;
    EACH (match, folders)
        strings_add(&files, *match);
    return files;
}

static bool has_folder(const struct matches *matches)
{
    EACH (file, matches->files)
        if (is_folder(*file))
            return true;
    return false;
}

/* Each stands for an output that is missing, unless an earlier run left it. */
static void add_dangling(const struct run_status *run, struct named_file named,
                         struct strings *files)
{
    struct strings links = {0};
    struct stat link;

    if (named.pattern && is_absent(path_join(run->folder, named.path)))
        links = dangling_matching(run->folder, named.pattern);
    EACH (path, links)
        if (lstat(*path, &link) == 0 && link.st_mtim.tv_sec >= run->start / NANOSECONDS &&
            !strings_have(*files, *path))
            strings_add(files, *path);
}

/* The stale matches are earlier runs' files, unless there are no others. */
static struct matches find_outputs(const struct run_status *run, struct named_file named,
                                   bool expects_folders)
{
    const struct benchmark *benchmark = run->benchmark;
    struct strings all = outputs_named(run->folder, named, expects_folders), fresh = {0};

    /* Results in the log come from the very log that was read. */
    if (benchmark->log.path && run->log_path && strcmp(named.path, benchmark->log.path) == 0 &&
        (!run->start || all.count == 1))
        strings_add(&fresh, run->log_path);
    else
        EACH (file, all)
            if (all.count == 1 || !run_staleness(run, *file))
                strings_add(&fresh, *file);
    if (fresh.count == 0)
        strings_add(&fresh, file_newest(run->folder, named));
    add_dangling(run, named, &fresh);
    return split(run->folder, named, fresh);
}

static void add(struct requests *requests, struct request request, const char *golden,
                const char *output)
{
    request.golden = golden;
    request.output = output;
    *PUSH(*requests) = request;
}

static void pair_by_name(struct requests *requests, struct request request,
                         const struct matches *goldens, const struct matches *outputs)
{
    struct strings names = {0};

    EACH (file, goldens->files)
        strings_add(&names, name_of(goldens, *file));
    EACH (file, outputs->files)
        if (lstat(*file, &(struct stat){0}) == 0)
            strings_add(&names, name_of(outputs, *file));
    sort_naturally(names);
    EACH (name, names)
        if (name == names.items || strcmp(*name, name[-1]) != 0)
            add(requests, request, path_join(goldens->base, *name),
                path_join(outputs->base, *name));
}

/* One whose very name is the pattern is not among them: it is the golden of a lone match. */
static struct matches find_goldens(const char *folder, struct named_file named,
                                   struct strings locked)
{
    struct strings others = {0};

    if (!named.pattern)
        return split(folder, named, others);

    const struct strings found[] = {
        files_matching(folder, named.pattern), folders_matching(folder, named.pattern),
        dangling_matching(folder, named.pattern), deleted_matching(folder, named.pattern, locked)};
    for (size_t i = 0; i < COUNT_OF(found); i++)
        EACH (file, found[i])
            if (strcmp(*file, path_join(folder, named.path)) != 0)
                strings_add(&others, *file);
    return split(folder, named, others);
}

struct requests outputs_with_goldens(const struct run_status *run, const char *folder,
                                     struct strings locked, bool is_blessing)
{
    const struct benchmark *benchmark = run->benchmark;
    struct requests requests = {0};

    for (size_t i = 0; i < benchmark->request_count; i++) {
        const struct output_paths *paths = &benchmark->paths[i];
        struct request request = benchmark->requests[i];
        struct matches goldens = find_goldens(folder, paths->golden, locked);
        struct matches outputs = find_outputs(run, paths->output, has_folder(&goldens));
        bool is_same_pattern = paths->golden.pattern && strcmp(goldens.tail, outputs.tail) == 0;

        if (is_same_pattern &&
            (goldens.files.count ||
             (outputs.files.count > 1 && (is_blessing || is_absent(request.golden)))))
            pair_by_name(&requests, request, &goldens, &outputs);
        else
            EACH (output, outputs.files)
                add(&requests, request, request.golden, *output);
    }
    return requests;
}

struct requests outputs_with_run(const struct run_status *run, const struct run_status *other)
{
    const struct benchmark *benchmark = run->benchmark;
    struct requests requests = {0};

    for (size_t i = 0; i < benchmark->request_count; i++) {
        struct matches goldens = find_outputs(other, other->benchmark->paths[i].output, false);
        struct matches outputs =
            find_outputs(run, benchmark->paths[i].output, has_folder(&goldens));

        if (outputs.files.count == 1 && goldens.files.count == 1)
            add(&requests, benchmark->requests[i], goldens.files.items[0], outputs.files.items[0]);
        else
            pair_by_name(&requests, benchmark->requests[i], &goldens, &outputs);
    }
    return requests;
}
