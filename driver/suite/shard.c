#include "driver/suite/shard.h"

#include <inttypes.h>
#include <string.h>

#include "driver/run/record.h"
#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"
#include "driver/system/wildcards.h"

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
    {"run_id", "TEXT", "the same for all of a night's shards (default: Slurm's array job)", to_text,
     offsetof(struct shard, run_id)},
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

    TRY(hash_file(manifest->path, NULL, &shard->suite_hash, error));
    shard->total = manifest->count;
    manifest->count = 0;
    for (size_t i = 0; i < shard->total; i++) {
        shard->suite_hash = hash_text(permanent_printf("%s%s", shard->suite_hash, all[i].name));
        if (i % (size_t)shard->count == (size_t)shard->index - 1)
            *PERMANENT_PUSH(manifest->benchmarks, manifest->count) = all[i];
    }
    return STATUS_OK;
}

static const char *run_id_of(const struct shard *shard)
{
    const char *run_id = shard->run_id ? shard->run_id : getenv("SLURM_ARRAY_JOB_ID");

    return run_id && run_id[0] ? run_id : NULL;
}

const char *shard_night(const struct shard *shard)
{
    return shard->count && run_id_of(shard)
               ? hash_text(permanent_printf("%s%s", shard->suite_hash, run_id_of(shard)))
               : NULL;
}

static void stamp(json_t *files, const char *path)
{
    if (path[0])
        set_text(files, path_absolute(path), permanent_printf("%" PRId64, modified_at(path)));
}

/* The times of the files that the verdicts rest on. */
static json_t *stamp_files(const struct suite *suite, const json_t *results)
{
    json_t *files = json_object(), *result, *check;
    size_t job, output;

    json_array_foreach (results, job, result) {
        const struct benchmark *benchmark = &suite->manifest.benchmarks[job];

        if (benchmark->command)
            stamp(files, record_path(suite->outputs, benchmark, "json"));
        if (benchmark->started.path)
            stamp(files, file_newest(suite->outputs, benchmark->started));
        stamp(files, get_text(json_object_get(result, "log"), "path"));
        json_array_foreach (json_object_get(result, "outputs"), output, check) {
            stamp(files, get_text(check, "output"));
            stamp(files, get_text(check, "golden"));
        }
    }
    return files;
}

void shard_describe(const struct shard *shard, const struct suite *suite, const char *problem,
                    json_t *report)
{
    const char *run_id = run_id_of(shard);
    json_t *about = json_pack("{s:i,s:i}", "index", shard->index, "count", shard->count);

    json_object_set_new(report, "shard", about);
    set_count(about, "total", shard->total);
    set_text(about, "suite", shard->suite_hash);
    set_text(about, "problem", problem);
    if (run_id) {
        set_text(about, "run_id", run_id);
    } else if (!problem) {
        /* Without a name, a run is known by its folders and files. */
        set_text(about, "outputs", path_absolute(suite->outputs));
        set_text(about, "golden", path_absolute(suite->golden));
        json_object_set_new(about, "files",
                            stamp_files(suite, json_object_get(report, "benchmarks")));
    }
}
