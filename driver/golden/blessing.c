#include "driver/golden/blessing.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "driver/check/check.h"
#include "driver/golden/candidate.h"
#include "driver/golden/install.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"

const struct setting blessing_settings[] = {
    {"dry_run", NULL, "show what would change, and change nothing", to_switch,
     offsetof(struct blessing, dry_run), .letter = 'n'},
    {"note", "TEXT", "why these are the goldens, for the lock file", to_text,
     offsetof(struct blessing, note)},
    {"device", "TEXT", "what computed them (default: the log's simulator, or this machine's GPU)",
     to_text, offsetof(struct blessing, device)},
    {"allow_nan", NULL, "accept outputs that hold NaN", to_switch,
     offsetof(struct blessing, allow_nan)},
    {0},
};

struct work {
    const struct blessing *blessing;
    const struct benchmark *benchmarks;
    struct engine engine;
    struct lock lock;
    json_t *results; /* Of candidate_examine, for each benchmark. */
    const char *gpu;
    struct replacement *replacements;
    size_t replacement_count, unchanged, refused;
    enum verdict verdict;
};

static json_t *examine(void *context, const struct benchmark *benchmark)
{
    const struct work *work = context;
    const struct blessing *blessing = work->blessing;
    struct run_status run;

    run_status_read(benchmark, blessing->suite.outputs, &blessing->freshness, &run);
    json_decref(run.log);
    return candidate_examine(&run, blessing->suite.golden, blessing->allow_nan, &work->engine);
}

static const char *local_gpu(void)
{
    /* NOLINTNEXTLINE(cert-env33-c): the command is fixed. */
    FILE *answer = popen("nvidia-smi --query-gpu=name,driver_version --format=csv,noheader "
                         "</dev/null 2>/dev/null",
                         "re");
    char line[256] = "";

    if (!answer)
        return "unknown";
    line[fread(line, 1, sizeof line - 1, answer)] = '\0';
    line[strcspn(line, "\n")] = '\0';

    const char *comma = strrchr(line, ',');
    if (pclose(answer) != 0 || !comma)
        return "unknown";
    return permanent_printf("%.*s, driver%s", (int)(comma - line), line, comma + 1);
}

/* It belongs to the result. */
static json_t *provenance_of(struct work *work, json_t *result)
{
    const struct blessing *blessing = work->blessing;
    const char *device = blessing->device ? blessing->device : get_text(result, "device");
    const char *command = get_text(result, "command");
    json_t *provenance = json_object();
    char host[256] = "";

    if (!device[0] && !work->gpu)
        work->gpu = local_gpu();
    gethostname(host, sizeof host - 1);
    set_text(provenance, "date", moment_text(time(NULL) * NANOSECONDS));
    set_text(provenance, "command", command[0] ? command : blessing->command_line);
    set_text(provenance, "device", device[0] ? device : work->gpu);
    set_text(provenance, "host", host);
    set_text(provenance, "note", blessing->note);
    json_object_set_new(result, "provenance", provenance);
    return provenance;
}

/* Refuses every benchmark that shares a golden with one whose output differs from its own. */
static void refuse_conflicts(struct work *work)
{
    json_t *hashes = json_object(), *result;
    size_t job;

    for (int pass = 0; pass < 2; pass++) {
        json_array_foreach (work->results, job, result) {
            json_t *outputs = json_object_get(result, "outputs");

            for (size_t i = 0; i < json_array_size(outputs); i++) {
                const char *golden = work->benchmarks[job].requests[i].golden;
                const char *key = path_absolute(golden);
                json_t *hash = json_object_get(json_array_get(outputs, i), "hash");
                json_t *seen = json_object_get(hashes, key);

                if (seen && !json_equal(seen, hash)) {
                    hash = json_null();
                    set_verdict(
                        result, VERDICT_ERROR,
                        permanent_printf("outputs that differ share the golden %s; choose one "
                                         "with --only",
                                         golden));
                }
                json_object_set_nocheck(hashes, key, hash);
            }
        }
    }
    json_decref(hashes);
}

/* Returns what happens to the golden, in a word. */
static const char *plan_output(struct work *work, const char *golden, const json_t *found,
                               json_t *provenance)
{
    const struct replacement replacement = {golden, get_text(found, "output"),
                                            get_text(found, "hash"), get_text(found, "golden_hash"),
                                            provenance};
    json_t *entry = lock_entry(&work->lock, golden);
    bool is_same = strcmp(replacement.hash, replacement.golden_hash) == 0;

    if (get_flag(found, "is_kept")) {
        work->unchanged++;
        return "kept";
    }
    if (is_same && entry && lock_version(entry, replacement.hash) == entry &&
        !json_object_get(entry, "next") && !work->blessing->note && !work->blessing->device) {
        work->unchanged++;
        return "unchanged";
    }
    *PERMANENT_PUSH(work->replacements, work->replacement_count) = replacement;
    return is_same ? "locked" : replacement.golden_hash[0] ? "changed" : "new";
}

static json_t *plan_all(struct work *work)
{
    json_t *rows = json_array(), *planned = json_object(), *result;
    size_t job;

    TABLE_ROW(rows, "benchmark", "golden", "change");
    json_array_foreach (work->results, job, result) {
        const struct benchmark *benchmark = &work->benchmarks[job];
        enum verdict verdict = get_verdict(result);

        if (verdict != VERDICT_PASS) {
            work->refused++;
            work->verdict = verdict > work->verdict ? verdict : work->verdict;
            TABLE_ROW(rows, benchmark->name, "-", "refused", get_text(result, "reason"));
            continue;
        }

        json_t *provenance = provenance_of(work, result);
        for (size_t i = 0; i < benchmark->request_count; i++) {
            const json_t *found = json_array_get(json_object_get(result, "outputs"), i);
            const char *golden = benchmark->paths[i].golden;
            /* A file is replaced once, but each of its names has an entry in the lock. */
            const char *key =
                json_object_get(found, "change") || !json_object_get(found, "golden_hash")
                    ? path_absolute(benchmark->requests[i].golden)
                    : lock_key(golden);

            if (!json_object_get(planned, key))
                json_object_set_new_nocheck(
                    planned, key, json_string(plan_output(work, golden, found, provenance)));
            TABLE_ROW(rows, benchmark->name, golden, get_text(planned, key),
                      get_text(found, "change"));
        }
    }
    json_decref(planned);
    return rows;
}

static enum status bless(struct work *work, struct error *error)
{
    const struct blessing *blessing = work->blessing;
    const struct suite *suite = &blessing->suite;

    TRY(check_engine(suite->jobs, &work->engine, error));
    if (!blessing->dry_run)
        TRY(folder_claim(suite->golden, error));
    TRY(lock_open(&work->lock, suite->golden, error));
    work->results = suite_check_each(suite, examine, work);
    refuse_conflicts(work);
    put_table(stdout, 0, "llll", plan_all(work));
    if (!blessing->dry_run && work->replacement_count)
        TRY(install_goldens(&work->lock, work->replacements, work->replacement_count, error));
    printf("\n%zu golden%s %s, %zu unchanged, %zu benchmark%s refused\n", work->replacement_count,
           PLURAL(work->replacement_count), blessing->dry_run ? "would be blessed" : "blessed",
           work->unchanged, work->refused, PLURAL(work->refused));
    return STATUS_OK;
}

enum status blessing_give(struct blessing *blessing, const char *manifest, enum verdict *verdict,
                          struct error *error)
{
    struct manifest *chosen = &blessing->suite.manifest;
    size_t kept = 0;

    TRY(suite_open(&blessing->suite, manifest, error));
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->benchmarks[i].request_count)
            chosen->benchmarks[kept++] = chosen->benchmarks[i];
    chosen->count = kept;
    if (kept == 0)
        return TROUBLE(error, "%s: none of the chosen benchmarks has an output to bless", manifest);

    struct work work = {blessing, chosen->benchmarks};
    enum status status = bless(&work, error);

    *verdict = work.verdict;
    json_decref(work.results);
    lock_close(&work.lock);
    return status;
}
