#include "driver/manifest/selection.h"

#include "compare/scan/engine.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"

enum {
    DEFAULT_TIME_LIMIT = 3600
};

const struct setting suite_settings[] = {
    {"outputs", "DIR", "where the outputs are (default: as the manifest says, or beside it)",
     to_text, offsetof(struct suite, outputs), LIST_LAST_WINS},
    {"golden", "DIR", "where the goldens are (default: as the manifest says, or beside it)",
     to_text, offsetof(struct suite, golden), LIST_LAST_WINS},
    {"only", "GLOB", "only the benchmarks whose names match; may be repeated", to_strings,
     offsetof(struct suite, only)},
    {"tag", "GLOB", "only the benchmarks with such a tag; may be repeated", to_strings,
     offsetof(struct suite, tags)},
    {"jobs", "N", "benchmarks at a time (default: one a core)", to_positive,
     offsetof(struct suite, jobs), LIST_LAST_WINS, 'j'},
    {"time_limit", "TIME",
     "for one run, as 2h or 3x its last good time; and for one check (default: 1h)", to_time_limit,
     offsetof(struct suite, time_limit)},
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
    struct manifest offered = *manifest;

    if (patterns.count)
        manifest->count = 0;
    for (size_t i = 0; patterns.count && i < offered.count; i++) {
        bool selected = false;

        for (size_t pattern = 0; pattern < patterns.count; pattern++)
            if (matches(patterns.items[pattern], &offered.benchmarks[i]))
                selected = used[pattern] = true;
        if (selected)
            *PERMANENT_PUSH(manifest->benchmarks, manifest->count) = offered.benchmarks[i];
    }
    for (size_t pattern = 0; pattern < patterns.count; pattern++)
        if (!used[pattern])
            return TROUBLE(error, "%s \"%s\" matches no benchmark in %s", flag,
                           patterns.items[pattern], manifest->path);
    return STATUS_OK;
}

enum status suite_open(struct suite *suite, const char *manifest, struct error *error)
{
    TRY(manifest_read(manifest, &suite->manifest, error));
    if (!suite->outputs)
        suite->outputs = suite->manifest.outputs;
    if (!suite->golden)
        suite->golden = suite->manifest.golden;
    for (size_t i = 0; i < suite->manifest.count; i++) {
        struct benchmark *benchmark = &suite->manifest.benchmarks[i];
        struct time_limit *limit = &benchmark->time_limit;

        if (limit->seconds == 0)
            limit->multiple = limit->multiple > 0 ? limit->multiple : suite->time_limit.multiple;
        limit->seconds = limit->seconds > 0 ? limit->seconds : suite->time_limit.seconds;
        for (size_t output = 0; output < benchmark->request_count; output++) {
            struct request *request = &benchmark->requests[output];

            request->golden = path_join(suite->golden, request->golden);
            request->output = path_join(suite->outputs, request->output);
        }
    }
    suite->unselected = suite->manifest;
    TRY(narrow(&suite->manifest, "--only", suite->only, name_matches, error));
    TRY(narrow(&suite->manifest, "--tag", suite->tags, tag_matches, error));
    suite->jobs = (int)min_u64((size_t)(suite->jobs ? suite->jobs : engine_default().threads),
                               suite->manifest.count);
    if (!suite->is_to_run && suite->time_limit.multiple > 0 && suite->time_limit.seconds == 0)
        return TROUBLE(error, "--time-limit as a multiple bounds only a run, so it is for `run`");
    return STATUS_OK;
}

static void add_named(struct strings *files, const char *folder, struct named_file file)
{
    struct strings named = file.path ? files_named(folder, file) : (struct strings){0};

    EACH (path, named)
        strings_add(files, *path);
}

struct strings suite_files(const struct suite *suite)
{
    struct strings files = {0};

    for (size_t i = 0; i < suite->unselected.count; i++) {
        const struct benchmark *benchmark = &suite->unselected.benchmarks[i];

        add_named(&files, suite->outputs, benchmark->log);
        add_named(&files, suite->outputs, benchmark->stderr_log);
        add_named(&files, suite->outputs, benchmark->started);
        for (size_t at = 0; at < benchmark->request_count; at++) {
            add_named(&files, suite->golden, benchmark->paths[at].golden);
            add_named(&files, suite->outputs, benchmark->paths[at].output);
        }
    }
    return files;
}

static double job_time_limit(const struct pool *pool, size_t job)
{
    double limit = ((const struct benchmark *)pool->items)[job].time_limit.seconds;

    return limit > 0 ? limit : DEFAULT_TIME_LIMIT;
}

static const char *job_name(const struct pool *pool, size_t job)
{
    return ((const struct benchmark *)pool->items)[job].name;
}

void *suite_check_each(const struct suite *suite, struct pool pool)
{
    pool.items = suite->manifest.benchmarks;
    pool.job_count = suite->manifest.count;
    pool.at_once = suite->jobs;
    pool.time_limit = job_time_limit;
    pool.name = job_name;
    pool.shares_processes = true;
    return pool_run(&pool);
}
