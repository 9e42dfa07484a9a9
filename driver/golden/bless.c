#include "driver/golden/bless.h"

#include <string.h>

#include "driver/golden/candidate.h"
#include "driver/golden/install.h"
#include "driver/run/hardware.h"
#include "driver/run/path_conflicts.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"

const struct setting bless_settings[] = {
    {"dry_run", NULL, "show what would change, and change nothing", to_switch,
     offsetof(struct bless_options, dry_run), .letter = 'n'},
    {"note", "TEXT", "why these are the goldens, for the lock file", to_text,
     offsetof(struct bless_options, note)},
    {"device", "TEXT", "what computed them (default: the log's simulator, or this machine's GPU)",
     to_text, offsetof(struct bless_options, device)},
    {"allow_nan", NULL, "accept outputs that hold NaN, or only infinities", to_switch,
     offsetof(struct bless_options, allow_nan)},
    {0},
};

struct work {
    const struct bless_options *options;
    struct bless_report *report;
    struct engine engine;
    struct lock lock;
    struct candidate *candidates; /* One for each benchmark. */
    struct map *hashes;           /* That each golden is to have, by what its path resolves to. */
    struct map *planned;          /* What happens to each name, in a word. */
    const char *gpu;
    LIST_OF(struct replacement) replacements;
};

static void examine(const struct pool *pool, size_t job, void *result)
{
    const struct work *work = pool->context;
    const struct bless_options *options = work->options;
    struct hardware_view view;
    struct error error;
    enum status status = hardware_view(&options->suite.manifest.benchmarks[job],
                                       options->suite.outputs, &view, &error);
    struct run_status run = {view.on_card, options->suite.outputs, options->freshness};

    if (status != STATUS_OK) {
        judge_status(result, status, &error);
        return;
    }
    run_status_read(&run);
    candidate_examine(&run,
                      &(struct examination){options->suite.golden, options->allow_nan,
                                            &work->engine, &work->lock},
                      result);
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

static const struct provenance *provenance_of(struct work *work, const struct candidate *candidate)
{
    const struct bless_options *options = work->options;
    const char *device = options->device ? options->device : candidate->device;

    if (!device && !work->gpu)
        work->gpu = local_gpu();
    return NEW(struct provenance, .date = moment_text(moment_now()),
               .command = candidate->command ? candidate->command : options->command_line,
               .device = device ? device : work->gpu, .host = host_name(), .note = options->note);
}

/* Refuses every benchmark that shares a golden with one whose output differs from its own. */
static void refuse_conflicts(struct work *work)
{
    const struct manifest *manifest = &work->options->suite.manifest;
    struct map *shared_outputs = find_shared_files(&work->options->suite);
    static const char conflict[] = "";

    for (size_t turn = 0; turn < 2 * manifest->count; turn++) {
        struct candidate *candidate = &work->candidates[turn % manifest->count];
        const char *reason =
            *map_named(shared_outputs, manifest->benchmarks[turn % manifest->count].name);

        if (reason)
            judge(&candidate->judgement, CAUSE_SETUP, "%s", reason);
        EACH (file, candidate->files) {
            const void **hash = map_named(work->hashes, path_absolute(file->golden));

            if (file->is_kept)
                continue;
            *hash = !*hash || same_text(*hash, file->hash) ? file->hash : conflict;
            if (*hash == conflict)
                judge(&candidate->judgement, CAUSE_SETUP,
                      "outputs that differ share the golden %s; choose one with --only",
                      file->golden);
        }
    }
}

/* The paths that a benchmark's goldens have now, files and folders alike. */
static struct strings goldens_of(const struct suite *suite, const struct benchmark *benchmark)
{
    struct strings paths = {0};

    for (size_t i = 0; i < benchmark->request_count; i++) {
        struct named_file named = benchmark->paths[i].golden;
        struct strings found[] = {files_named(suite->golden, named), {0}};

        if (named.pattern)
            found[1] = folders_matching(suite->golden, named.pattern);
        for (size_t kind = 0; kind < COUNT_OF(found); kind++)
            EACH (path, found[kind]) {
                strings_add(&paths, path_of_entry(*path));
                strings_add(&paths, path_absolute(*path));
            }
    }
    return paths;
}

/* The benchmark whose golden is the file or holds it, more closely than any of `own`; or NULL. */
static const char *other_owner(struct map *owners, struct strings own, const char *file)
{
    for (const char *at = path_of_entry(file); !strings_have(own, at) && !path_is_top(at);
         at = path_folder(at))
        if (*map_named(owners, at))
            return *map_named(owners, at);
    return NULL;
}

static bool is_among_own_files(const char *goldens, const char *file)
{
    const char *inside = path_within(path_absolute(goldens), path_of_entry(file));

    for (; text_or_null(inside) && strcmp(inside, ".") != 0; inside = path_folder(inside))
        if (is_own_file(path_name(inside)))
            return true;
    return false;
}

/* Refuses every benchmark that would replace or remove a file that is not its own golden. */
static void refuse_trespasses(struct work *work)
{
    const struct suite *suite = &work->options->suite;
    struct map *owners = NEW(struct map, 0);

    for (size_t i = 0; i < suite->unselected.count; i++) {
        struct strings goldens = goldens_of(suite, &suite->unselected.benchmarks[i]);

        EACH (golden, goldens)
            *map_named(owners, *golden) = suite->unselected.benchmarks[i].name;
    }
    for (size_t i = 0; i < suite->manifest.count; i++) {
        struct candidate *candidate = &work->candidates[i];
        struct strings own = goldens_of(suite, &suite->manifest.benchmarks[i]);

        EACH (file, candidate->files) {
            const char *owner =
                !file->output && file->golden_hash ? other_owner(owners, own, file->golden) : NULL;

            if (same_file(file->golden, suite->manifest.path))
                judge(&candidate->judgement, CAUSE_SETUP,
                      "%s is the manifest; give the golden another path", file->golden);
            else if (is_among_own_files(suite->golden, file->golden))
                judge(&candidate->judgement, CAUSE_SETUP,
                      "simverify keeps the name %s for itself; give the golden another path",
                      file->golden);
            else if (owner)
                judge(&candidate->judgement, CAUSE_SETUP,
                      "its folder holds %s, a golden of \"%s\"; give each a place of its own",
                      file->golden, owner);
        }
    }
}

static bool is_locked_as_it_is(const struct work *work, const struct candidate_file *file)
{
    struct counts entries = lock_find(&work->lock, file->golden);

    EACH (position, entries) {
        const struct locked_file *entry = &work->lock.files.items[*position];

        if (!same_text(entry->hash, file->hash) || entry->next)
            return false;
    }
    return entries.count && same_text(file->hash, file->golden_hash) && !work->options->note &&
           !work->options->device;
}

/* Returns what happens to the golden, in a word. */
static const char *plan_file(struct work *work, const struct candidate_file *file,
                             const struct provenance *provenance)
{
    if (file->is_kept || is_locked_as_it_is(work, file)) {
        work->report->unchanged++;
        return file->is_kept ? "kept" : "unchanged";
    }
    *PUSH(work->replacements) =
        (struct replacement){file->golden, file->output, file->hash, file->golden_hash, provenance};
    return !file->output                              ? "removed"
           : same_text(file->hash, file->golden_hash) ? "locked"
           : file->golden_hash                        ? "changed"
                                                      : "new";
}

static void plan_benchmark(struct work *work, const char *name, const struct candidate *candidate)
{
    struct bless_report *report = work->report;

    if (candidate->judgement.verdict != VERDICT_PASS) {
        report->refused++;
        judge_like(&report->judgement, &(struct judgement){candidate->judgement.verdict});
        TABLE_ROW(&report->changes, name, "-", "refused", candidate->judgement.reason);
        return;
    }

    const struct provenance *provenance = provenance_of(work, candidate);
    EACH (file, candidate->files) {
        const void **word = map_named(work->planned, path_of_entry(file->golden));
        const char *shown = path_within(work->options->suite.golden, file->golden);

        if (!*word)
            *word = plan_file(work, file, provenance);
        TABLE_ROW(&report->changes, name, shown ? shown : file->golden, *word, file->change);
    }
}

enum status bless(struct bless_options *options, const char *manifest, struct bless_report *report,
                  struct error *error)
{
    struct work work = {options, report, .hashes = NEW(struct map, 0),
                        .planned = NEW(struct map, 0)};
    struct suite *suite = &options->suite;

    TRY(freshness_check(&options->freshness, error));
    TRY(suite_open(suite, manifest, error));

    struct manifest chosen = suite->manifest;
    suite->manifest.count = 0;
    for (size_t i = 0; i < chosen.count; i++)
        if (chosen.benchmarks[i].request_count)
            *PERMANENT_PUSH(suite->manifest.benchmarks, suite->manifest.count) =
                chosen.benchmarks[i];
    if (suite->manifest.count == 0)
        return TROUBLE(error, "%s: none of the chosen benchmarks has an output to bless", manifest);
    TRY(engine_choose(suite->jobs, &work.engine, error));
    TRY(lock_open(&work.lock, suite->golden, error));
    /* Another `bless` may have changed the lock before its folder was claimed. */
    if (!options->dry_run) {
        TRY(folder_claim(work.lock.folder, error));
        TRY(lock_open(&work.lock, suite->golden, error));
    }
    work.candidates = suite_check_each(suite, (struct pool){&candidate_schema, examine, &work});
    refuse_trespasses(&work);
    refuse_conflicts(&work);
    for (size_t i = 0; i < suite->manifest.count; i++)
        plan_benchmark(&work, suite->manifest.benchmarks[i].name, &work.candidates[i]);
    report->blessed = work.replacements.count;
    if (options->dry_run || work.replacements.count == 0)
        return STATUS_OK;
    return install_goldens(&work.lock, work.replacements.items, work.replacements.count, error);
}
