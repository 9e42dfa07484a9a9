#include "driver/manifest/selection.h"

#include <math.h>

#include "compare/scan/engine.h"
#include "driver/golden/lock.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/pool.h"

enum {
    DEFAULT_TIME_LIMIT = 3600
};

const struct setting suite_settings[] = {
    {"outputs", "DIR", "where the outputs are (default: as the manifest says, or beside it)",
     to_text, offsetof(struct suite, outputs)},
    {"golden", "DIR", "where the goldens are (default: as the manifest says, or beside it)",
     to_text, offsetof(struct suite, golden)},
    {"only", "GLOB", "only the benchmarks whose names match; may be repeated", to_strings,
     offsetof(struct suite, only)},
    {"tag", "GLOB", "only the benchmarks with such a tag; may be repeated", to_strings,
     offsetof(struct suite, tags)},
    {"jobs", "N", "benchmarks at a time (default: one a core)", to_positive,
     offsetof(struct suite, jobs), .letter = 'j'},
    {"time_limit", "TIME", "for one run (default: none), and for one check (default: 1h)",
     to_seconds, offsetof(struct suite, time_limit)},
    {0},
};

static bool name_matches(const char *pattern, const struct benchmark *benchmark)
{
    return text_matches(pattern, benchmark->name) || text_matches(pattern, benchmark->row) ||
           text_matches(pattern, benchmark->entry);
}

static bool tag_matches(const char *pattern, const struct benchmark *benchmark)
{
    for (size_t i = 0; i < benchmark->tags.count; i++)
        if (text_matches(pattern, benchmark->tags.items[i]))
            return true;
    return false;
}

/* Keeps the benchmarks that match any pattern, or all of them if there is none. */
static enum status narrow(struct manifest *manifest, const char *flag, struct strings patterns,
                          bool (*matches)(const char *, const struct benchmark *),
                          struct error *error)
{
    bool used[MAX_REPEATS] = {false};
    size_t kept = 0, offered = manifest->count;

    for (size_t i = 0; i < offered; i++) {
        bool selected = patterns.count == 0;

        for (size_t pattern = 0; pattern < patterns.count; pattern++)
            if (matches(patterns.items[pattern], &manifest->benchmarks[i]))
                selected = used[pattern] = true;
        if (selected)
            manifest->benchmarks[kept++] = manifest->benchmarks[i];
    }
    manifest->count = kept;
    for (size_t pattern = 0; pattern < patterns.count; pattern++)
        if (!used[pattern])
            return TROUBLE(error, "%s \"%s\" matches no benchmark in %s", flag,
                           patterns.items[pattern], manifest->path);
    return STATUS_OK;
}

enum status suite_open(struct suite *suite, const char *manifest, struct error *error)
{
    TRY(manifest_read(manifest, &suite->manifest, error));
    TRY(narrow(&suite->manifest, "--only", suite->only, name_matches, error));
    TRY(narrow(&suite->manifest, "--tag", suite->tags, tag_matches, error));
    if (!suite->outputs)
        suite->outputs = suite->manifest.outputs;
    if (!suite->golden)
        suite->golden = suite->manifest.golden;
    suite->jobs = (int)min_u64((size_t)(suite->jobs ? suite->jobs : engine_default().threads),
                               suite->manifest.count);

    for (size_t i = 0; i < suite->manifest.count; i++) {
        struct benchmark *benchmark = &suite->manifest.benchmarks[i];
        double limit = benchmark->time_limit > 0 ? benchmark->time_limit : suite->time_limit;

        benchmark->run_time_limit = limit > 0 ? limit : INFINITY;
        benchmark->time_limit = limit > 0 ? limit : DEFAULT_TIME_LIMIT;
        for (size_t output = 0; output < benchmark->request_count; output++) {
            struct request *request = &benchmark->requests[output];

            request->golden = path_join(suite->golden, request->golden);
            request->output = path_join(suite->outputs, request->output);
        }
    }
    return STATUS_OK;
}

static void add_named(struct strings *files, const char *folder, struct named_file file)
{
    if (folder && file.path)
        strings_add(files, file_newest(folder, file));
}

struct strings suite_files(const struct suite *suite)
{
    struct strings files = {0};

    add_named(&files, ".", (struct named_file){suite->manifest.path});
    add_named(&files, suite->golden, (struct named_file){LOCK_NAME});
    for (size_t i = 0; i < suite->manifest.count; i++) {
        const struct benchmark *benchmark = &suite->manifest.benchmarks[i];

        add_named(&files, suite->outputs, benchmark->log);
        add_named(&files, suite->outputs, benchmark->stderr_log);
        add_named(&files, suite->outputs, benchmark->started);
        for (size_t at = 0; at < benchmark->request_count; at++) {
            add_named(&files, ".", (struct named_file){benchmark->requests[at].golden});
            if (benchmark->paths) /* A file that is audited alone has none. */
                add_named(&files, suite->outputs, benchmark->paths[at].output);
        }
    }
    return files;
}

struct checking {
    const struct benchmark *benchmarks;
    json_t *(*check)(void *context, const struct benchmark *benchmark);
    void *context;
};

static json_t *check_job(void *context, size_t job)
{
    const struct checking *checking = context;

    return checking->check(checking->context, &checking->benchmarks[job]);
}

static double job_time_limit(void *context, size_t job)
{
    return ((const struct checking *)context)->benchmarks[job].time_limit;
}

static const char *job_name(void *context, size_t job)
{
    return ((const struct checking *)context)->benchmarks[job].name;
}

json_t *suite_check_each(const struct suite *suite,
                         json_t *(*check)(void *context, const struct benchmark *benchmark),
                         void *context)
{
    struct checking checking = {suite->manifest.benchmarks, check, context};

    return pool_run(&(struct pool){suite->manifest.count, suite->jobs, &checking, check_job,
                                   job_time_limit, job_name});
}
