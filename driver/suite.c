#include "driver/suite.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "compare/engine.h"
#include "driver/support/files.h"

enum {
    DEFAULT_TIME_LIMIT = 3600
};

const struct setting suite_settings[] = {
    {"outputs", "DIR", "where the outputs are (default: as the manifest says, or beside it)",
     to_text, offsetof(struct suite, outputs)},
    {"golden", "DIR", "where the goldens are (default: as the manifest says, or beside it)",
     to_text, offsetof(struct suite, golden)},
    {"only", "GLOB", "only the benchmarks whose names match; may be repeated", to_patterns,
     offsetof(struct suite, only)},
    {"tag", "GLOB", "only the benchmarks with such a tag; may be repeated", to_patterns,
     offsetof(struct suite, tags)},
    {"jobs", "N", "benchmarks at a time (default: one a core)", to_positive,
     offsetof(struct suite, jobs), .letter = 'j'},
    {"time_limit", "TIME", "for one run (default: none), and for one check (default: 1h)",
     to_seconds, offsetof(struct suite, time_limit)},
    {0},
};

static bool text_matches(const char *pattern, const char *text)
{
    return strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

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
static enum status narrow(struct manifest *manifest, const char *flag, struct patterns patterns,
                          bool (*matches)(const char *, const struct benchmark *),
                          struct error *error)
{
    bool used[MAX_OVERRIDES] = {false};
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
