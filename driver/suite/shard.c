#include "driver/suite/shard.h"

#include <string.h>

#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"

static SETTER(to_shard)
{
    struct shard *shard = target;
    char *count = permanent_printf("%s", text), *index = strsep(&count, "/");

    (void)slot;
    if (count && to_positive(NULL, &shard->index, index, error) == STATUS_OK &&
        to_positive(NULL, &shard->count, count, error) == STATUS_OK && shard->index <= shard->count)
        return STATUS_OK;
    return TROUBLE(error, "expected I/N with I from 1 to N, such as 1/4, found \"%s\"", text);
}

const struct setting shard_settings[] = {
    {"shard", "I/N", "only part I of N, counting from 1; see `simverify merge`", to_shard},
    {"run_id", "TEXT", "names this run; shards share it (default: Slurm's array job)", to_text,
     offsetof(struct shard, run_id), LIST_LAST_WINS},
    {0},
};

const char *shard_path(const struct shard *shard, const char *results)
{
    return path_join(results, permanent_printf("shard-%d-of-%d.json", shard->index, shard->count));
}

enum status shard_select(struct shard *shard, struct suite *suite, struct error *error)
{
    struct manifest *manifest = &suite->manifest;
    const struct benchmark *all = manifest->benchmarks;

    TRY(hash_file(manifest->path, &shard->suite_hash, error));
    shard->total = manifest->count;
    manifest->count = 0;
    for (size_t i = 0; i < shard->total; i++) {
        shard->suite_hash = hash_text(permanent_printf("%s%s", shard->suite_hash, all[i].name));
        if (i % (size_t)shard->count == (size_t)shard->index - 1)
            *PERMANENT_PUSH(manifest->benchmarks, manifest->count) = all[i];
    }
    return STATUS_OK;
}

const char *shard_run_id(const struct shard *shard)
{
    const char *run_id = shard->run_id ? shard->run_id : getenv("SLURM_ARRAY_JOB_ID");

    return run_id && run_id[0] ? run_id : NULL;
}

const char *shard_shared_id(const struct shard *shard)
{
    return shard->count && shard_run_id(shard)
               ? hash_text(permanent_printf("%s%s", shard->suite_hash, shard_run_id(shard)))
               : NULL;
}

void shard_describe(const struct shard *shard, const struct suite *suite, const char *problem,
                    struct suite_report *report)
{
    report->shard =
        NEW(struct shard_report, .index = (uint64_t)shard->index, .count = (uint64_t)shard->count,
            .total = shard->total, .suite = shard->suite_hash, .problem = problem,
            .run_id = shard_run_id(shard), .selection = shard->selection,
            .outputs = suite->outputs ? path_absolute(suite->outputs) : NULL);
}
