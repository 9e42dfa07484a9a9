#include "driver/suite.h"

#include <fnmatch.h>
#include <string.h>

#include "compare/engine.h"
#include "driver/support/files.h"

enum {
    DEFAULT_TIME_LIMIT = 3600
};

const struct setting suite_settings[] = {
    {"outputs", "DIR", "where the outputs are (default: beside the manifest)", to_text,
     offsetof(struct suite, outputs)},
    {"golden", "DIR", "where the goldens are (default: beside the manifest)", to_text,
     offsetof(struct suite, golden)},
    {"only", "GLOB", "only the benchmarks whose names match; may be repeated", to_patterns,
     offsetof(struct suite, only)},
    {"jobs", "N", "benchmarks at a time (default: one a core)", to_positive,
     offsetof(struct suite, jobs), .letter = 'j'},
    {"time_limit", "TIME", "for checking one benchmark (default: 1h)", to_seconds,
     offsetof(struct suite, time_limit)},
    {0},
};

static bool name_matches(const char *pattern, const struct benchmark *benchmark)
{
    return strcmp(pattern, benchmark->name) == 0 || fnmatch(pattern, benchmark->name, 0) == 0;
}

static enum status select_benchmarks(struct suite *suite, struct error *error)
{
    struct manifest *manifest = &suite->manifest;
    bool used[MAX_OVERRIDES] = {false};
    size_t kept = 0;

    for (size_t i = 0; i < manifest->count; i++) {
        bool selected = suite->only.count == 0;

        for (size_t pattern = 0; pattern < suite->only.count; pattern++)
            if (name_matches(suite->only.items[pattern], &manifest->benchmarks[i]))
                selected = used[pattern] = true;
        if (selected)
            manifest->benchmarks[kept++] = manifest->benchmarks[i];
    }
    manifest->count = kept;
    for (size_t pattern = 0; pattern < suite->only.count; pattern++)
        if (!used[pattern])
            return TROUBLE(error, "--only \"%s\" matches no benchmark in %s",
                           suite->only.items[pattern], manifest->path);
    return STATUS_OK;
}

enum status suite_open(struct suite *suite, const char *manifest, struct error *error)
{
    TRY(manifest_read(manifest, &suite->manifest, error));
    TRY(select_benchmarks(suite, error));
    if (!suite->outputs)
        suite->outputs = suite->manifest.outputs;
    if (!suite->golden)
        suite->golden = suite->manifest.golden;
    suite->jobs = (int)min_u64((size_t)(suite->jobs ? suite->jobs : engine_default().threads),
                               suite->manifest.count);

    for (size_t i = 0; i < suite->manifest.count; i++) {
        struct benchmark *benchmark = &suite->manifest.benchmarks[i];

        if (benchmark->time_limit == 0)
            benchmark->time_limit = suite->time_limit > 0 ? suite->time_limit : DEFAULT_TIME_LIMIT;
        for (size_t output = 0; output < benchmark->request_count; output++) {
            struct request *request = &benchmark->requests[output];

            request->golden = path_join(suite->golden, request->golden);
            request->output = path_join(suite->outputs, request->output);
        }
    }
    return STATUS_OK;
}
