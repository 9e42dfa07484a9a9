#include "driver/suite/history.h"

#include <string.h>
#include <unistd.h>

#include "driver/run/run_status.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"

static SETTER(to_drift)
{
    size_t length = strcspn(text, "%");

    ((struct history *)target)->limits_drift = true;
    if (strcmp(text + length, "%") != 0 ||
        to_amount(target, slot, permanent_copy(text, length), error) != STATUS_OK)
        return TROUBLE(error, "expected a percentage such as 2%%, found \"%s\"", text);
    *(double *)slot /= 100;
    return STATUS_OK;
}

const struct setting history_settings[] = {
    {"baseline", "FILE", "the report.json to compare with (default: the last complete one)",
     to_text, offsetof(struct history, baseline_path)},
    {"max_drift", "P%", "fail if cycles or instructions moved further than this from it", to_drift,
     offsetof(struct history, max_drift)},
    {0},
};

static enum status load(struct earlier_report *earlier, const char *path, struct error *error)
{
    TRY(document_load_brief(path, "an earlier report.json", &suite_schema, &earlier->report,
                            error));
    earlier->named = NEW(struct map, 0);
    EACH (benchmark, earlier->report.benchmarks) {
        const void **slot = map_named(earlier->named, benchmark->name);

        if (*slot)
            return TROUBLE(error, "%s: the benchmark \"%s\" is listed twice", path,
                           benchmark->name);
        *slot = benchmark;
    }
    earlier->remembered = NEW(struct map, 0);
    EACH (benchmark, earlier->report.remembered)
        *map_named(earlier->remembered, benchmark->name) = benchmark;
    earlier->path = path;
    return STATUS_OK;
}

/* A CI job's folder may move, and a user may come from another folder, but seldom both. */
static bool is_of(const struct suite_report *report, const char *manifest)
{
    const char *own = report->manifest, *directory = report->run.directory;

    return own && manifest &&
           (strcmp(own, manifest) == 0 || same_file(own, manifest) ||
            (directory && same_file(path_join(directory, own), manifest)));
}

/* One that drifted too far is not, or repeating the command would accept the drift. */
static bool is_complete(const struct suite_report *report)
{
    return report->manifest && !report->run.partial && !report->shard && !report->judgement.reason;
}

static const char *manifest_in_full(const struct suite_report *report)
{
    return path_join(report->run.directory ? report->run.directory : "", report->manifest);
}

static const char *kept_name(const char *results, const char *manifest, int place)
{
    return path_join(results,
                     permanent_printf(EARLIER_FOLDER "/%.200s%s.baseline", path_name(manifest),
                                      place > 1 ? permanent_printf(".%d", place) : ""));
}

/* Only whose report it is. Its benchmarks are parsed one by one, and nothing of them is kept. */
static const struct schema nothing_schema = {1, (const struct member[]){{0}}};
#define OWNER struct run_report
static SCHEMA(directory_schema, {VALUE("directory", directory)});
#undef OWNER
#define OWNER struct suite_report
static SCHEMA(owner_schema, {VALUE("manifest", manifest)}, {PART("run", run, directory_schema)},
              {LIST("benchmarks", benchmarks, nothing_schema), REQUIRED});
#undef OWNER

/* Manifests of one name in several folders each get a place, which is free again once one is gone.
 */
static const char *place_to_keep(const char *results, const struct suite_report *report)
{
    for (int place = 1;; place++) {
        const char *path = kept_name(results, report->manifest, place);
        struct suite_report kept = {0};

        if (document_load(path, "a report", &owner_schema, &kept, &(struct error){0}) !=
                STATUS_OK ||
            !kept.manifest || is_of(&kept, report->manifest) ||
            is_of(&kept, manifest_in_full(report)) || is_absent(manifest_in_full(&kept)))
            return path;
    }
}

static struct earlier_report find_kept(const char *results, const char *manifest)
{
    for (int place = 1; !is_absent(kept_name(results, manifest, place)); place++) {
        struct earlier_report kept = {0};

        if (load(&kept, kept_name(results, manifest, place), &(struct error){0}) == STATUS_OK &&
            is_of(&kept.report, manifest))
            return kept;
    }
    return (struct earlier_report){0};
}

void history_open(struct history *history, const char *results, const char *last,
                  const char *manifest)
{
    const struct suite_report *report = &history->last.report;
    struct error ignored;

    if (load(&history->last, last, &ignored) == STATUS_OK && is_complete(report)) {
        const char *kept = place_to_keep(results, report);

        make_folders(path_folder(kept), &ignored);
        unlink(kept);
        if (link(last, kept) == 0)
            history->last.path = kept;
    }
    if (!is_of(report, manifest))
        history->last.path = NULL;
    if (history->last.path && is_complete(report))
        history->complete = history->last;
    else if (manifest)
        history->complete = find_kept(results, manifest);
}

enum status history_read_named(struct history *history, const char *path, struct error *error)
{
    if (history->last.path && same_file(path, history->last.path))
        history->named = history->last;
    else
        TRY(load(&history->named, path, error));
    history->named.path = history->baseline_path;
    return STATUS_OK;
}

static const struct benchmark_report *find(const struct earlier_report *earlier, const char *name)
{
    return earlier->path ? *map_named(earlier->named, name) : NULL;
}

/* The newest report that has the benchmark. A named baseline may be a fixed one from long ago. */
static const struct earlier_report *newest_with(const struct history *history, const char *name)
{
    return find(&history->last, name)       ? &history->last
           : find(&history->complete, name) ? &history->complete
                                            : &history->named;
}

static const struct benchmark_report *last_seen(const struct history *history, const char *name)
{
    return history ? find(newest_with(history, name), name) : NULL;
}

const struct benchmark_report *history_last_files(const struct history *history, const char *name)
{
    const struct benchmark_report *remembered =
        history && history->last.path ? *map_named(history->last.remembered, name) : NULL;

    return remembered ? remembered : last_seen(history, name);
}

/* Keeps what tells whether an output is stale: its own time, and that of its finished log. */
static void remember(const struct benchmark_report *earlier, struct map *judged,
                     struct suite_report *report)
{
    const struct file_stamp *log = earlier_log(earlier);
    struct benchmark_report kept = {.name = earlier->name};

    EACH (stamp, earlier->files) {
        if (stamp->role == FILE_OUTPUT || stamp->role == FILE_STALE_OUTPUT)
            *PUSH(kept.files) = *stamp;
        else if (stamp == log)
            *PUSH(kept.files) = (struct file_stamp){stamp->path, FILE_EARLIER_LOG, stamp->modified};
    }
    if (kept.files.count && !*map_named(judged, kept.name))
        *PUSH(report->remembered) = kept;
}

void history_remember(const struct history *history, struct suite_report *report)
{
    const struct suite_report *last = &history->last.report;

    report->remembered.count = 0;
    if (!history->last.path || is_complete(last) || is_complete(report))
        return;

    struct map *judged = benchmarks_by_name(report);
    EACH (benchmark, last->benchmarks)
        remember(benchmark, judged, report);
    EACH (benchmark, last->remembered)
        remember(benchmark, judged, report);
}

double history_good_seconds(const struct history *history, const char *name)
{
    const struct benchmark_report *last = last_seen(history, name);

    if (last && last->judgement.verdict == VERDICT_PASS)
        return last->run_seconds;
    return last && last->last_good ? last->last_good->run_seconds : 0;
}

static struct milestone *milestone_of(const struct suite_report *suite,
                                      const struct benchmark_report *benchmark)
{
    return NEW(struct milestone, suite->run.id, suite->run.started, benchmark->simulator,
               benchmark->run_seconds);
}

/* Whether the two rest on the same files of these roles, at the same times. */
static bool same_stamps(const struct benchmark_report *before, const struct benchmark_report *now,
                        bool of_goldens)
{
    for (size_t i = 0; i < now->files.count; i++)
        if ((now->files.items[i].role == FILE_GOLDEN) == of_goldens &&
            (i >= before->files.count ||
             before->files.items[i].modified != now->files.items[i].modified))
            return false;
    return true;
}

static bool was_judged(const struct benchmark_report *benchmark)
{
    return benchmark->judgement.verdict != VERDICT_ERROR && !benchmark->not_run;
}

/* With the same build, a new verdict is chance only if it ran again and has the same golden. */
static const char *flakiness(const struct benchmark_report *before,
                             const struct benchmark_report *now)
{
    bool is_same_build = now->simulator && same_text(before->simulator, now->simulator);

    if (is_same_build && was_judged(before) && was_judged(now) && before->check == now->check &&
        before->judgement.verdict != now->judgement.verdict && !same_stamps(before, now, false) &&
        (same_stamps(before, now, true) || now->judgement.cause >= CAUSE_STOPPED_EARLY ||
         before->judgement.cause >= CAUSE_STOPPED_EARLY))
        return "it has both passed and failed under this build";
    return is_same_build || (!now->simulator && now->files.count && same_stamps(before, now, false))
               ? before->flaky
               : NULL;
}

/* An error, or a run that never happened, says nothing of the build, so it is never the first bad.
 */
static void carry_forward(const struct history *history, const struct suite_report *suite,
                          struct benchmark_report *now)
{
    const struct earlier_report *earlier = newest_with(history, now->name);
    const struct benchmark_report *before = find(earlier, now->name);
    bool passed = before && before->judgement.verdict == VERDICT_PASS;

    if (before && !now->flaky)
        now->flaky = flakiness(before, now);
    if (now->judgement.verdict == VERDICT_PASS)
        return;
    if (before)
        now->last_good = passed ? milestone_of(&earlier->report, before) : before->last_good;
    if (before && !passed)
        now->first_bad = before->first_bad || !was_judged(before)
                             ? before->first_bad
                             : milestone_of(&earlier->report, before);
    else
        now->first_bad = NULL;
    if (!now->first_bad && was_judged(now))
        now->first_bad = milestone_of(suite, now);
}

void history_compare(const struct history *history, struct suite_report *report)
{
    const struct earlier_report *baseline =
        history->named.path ? &history->named : &history->complete;

    EACH (benchmark, report->benchmarks)
        carry_forward(history, report, benchmark);
    if (baseline->path)
        list_changes(history, baseline, report);
    else if (history->limits_drift)
        strings_add(&report->notes, "drift not checked: there is no earlier complete report");
}
