/* Joins the shards' results into the report that one process would have given. */
#include <inttypes.h>
#include <string.h>

#include "driver/suite/shard.h"
#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"

enum {
    MAX_SHARDS = 1000000,
    MAX_NAMED_SHARDS = 20
};

struct part {
    const char *path;
    struct suite_report *report; /* NULL while it is missing. */
};

struct merging {
    const char *run_id;
    struct part *parts, first;
    size_t count;
    char problems[MESSAGE_SIZE];
};

static void add_problem(struct merging *merging, const char *problem)
{
    append(merging->problems, MESSAGE_SIZE, "%s%s", merging->problems[0] ? "; " : "", problem);
}

/* `part` must be of the same run as the first. */
static enum status check_same_run(const struct part *first, const struct part *part,
                                  struct error *error)
{
    const struct shard_report *own = part->report->shard, *expected = first->report->shard;
    const char *difference = !same_text(own->run_id, expected->run_id) ? "its --run-id"
                             : own->count != expected->count           ? "the number of shards"
                             : !same_text(own->suite, expected->suite) ? "its manifest or --only"
                             : own->total != expected->total           ? "the number of benchmarks"
                             : !part->report->run.against != !first->report->run.against
                                 ? "--against"
                                 : NULL;

    return difference ? TROUBLE(error, "%s is from another run than %s: %s differs", part->path,
                                first->path, difference)
                      : STATUS_OK;
}

/* Another machine has its own checkout of the goldens, and may not have the outputs at all. */
static enum status check_unchanged(const struct part *part, struct error *error)
{
    const struct suite_report *report = part->report;
    bool ran_here = same_text(report->run.host, host_name());

    if (!report->shard->outputs || !is_folder(report->shard->outputs))
        return STATUS_OK;
    EACH (benchmark, report->benchmarks) {
        EACH (file, benchmark->files) {
            int64_t modified = modified_at(file->path);

            if (modified != file->modified && file->role != FILE_EARLIER_LOG &&
                (ran_here || (modified >= 0 && file->role != FILE_GOLDEN)))
                return TROUBLE(error, "%s is from another run: %s has changed since it was judged",
                               part->path, file->path);
        }
        EACH (seen, benchmark->patterns)
            if (files_matching("", seen->pattern).count > seen->files ||
                (seen->folders && folders_matching("", seen->pattern).count > seen->folders))
                return TROUBLE(error, "%s is from another run: %s matches more than was judged",
                               part->path, seen->pattern);
    }
    return STATUS_OK;
}

static enum status check_whole(const struct part *part, struct error *error)
{
    const struct shard_report *shard = part->report->shard;

    if (!shard || shard->index == 0 || shard->index > shard->count || shard->count > MAX_SHARDS)
        return TROUBLE(error, "%s is not the result of a shard; --shard I/N writes those",
                       part->path);
    if (shard->problem)
        return TROUBLE(error, "%s: %s", part->path, shard->problem);
    if (!shard->run_id)
        return TROUBLE(error,
                       "%s has no run id, so it may be an earlier night's; give all the "
                       "shards one new --run-id",
                       part->path);

    uint64_t expected = (shard->total + shard->count - shard->index) / shard->count;
    if (part->report->benchmarks.count != expected)
        return TROUBLE(error, "%s: expected %" PRIu64 " benchmarks, found %zu%s%s", part->path,
                       expected, part->report->benchmarks.count,
                       part->report->run.partial ? ": " : "",
                       part->report->run.partial ? part->report->run.partial : "");
    return check_unchanged(part, error);
}

static enum status place(struct merging *merging, const struct part *part, struct error *error)
{
    const struct shard_report *shard = part->report->shard;

    TRY(check_whole(part, error));
    if (merging->run_id && strcmp(shard->run_id, merging->run_id) != 0)
        return TROUBLE(error, "%s is from another run: expected the id \"%s\", found \"%s\"",
                       part->path, merging->run_id, shard->run_id);
    if (!merging->parts) {
        merging->first = *part;
        merging->count = shard->count;
        merging->parts = permanent_alloc(merging->count * sizeof *merging->parts);
    }
    TRY(check_same_run(&merging->first, part, error));

    struct part *slot = &merging->parts[shard->index - 1];
    if (slot->report)
        return TROUBLE(error, "shard %" PRIu64 " of %zu is repeated: %s and %s", shard->index,
                       merging->count, slot->path, part->path);
    *slot = *part;
    return STATUS_OK;
}

static void add_file(struct merging *merging, const char *path)
{
    struct part part = {path, permanent_alloc(sizeof *part.report)};
    struct error error;

    if (document_load(path, "a shard's result", &suite_schema, part.report, &error) != STATUS_OK ||
        place(merging, &part, &error) != STATUS_OK)
        add_problem(merging, error.message);
}

struct strings shard_files_at(const char *place)
{
    struct strings files = {0};

    if (!is_folder(place)) {
        strings_add(&files, place);
        return files;
    }
    files = files_matching(place, SHARD_FILE_PATTERN);
    return files.count ? files : files_matching(place, "*/" SHARD_FILE_PATTERN);
}

static void add_place(struct merging *merging, const char *path)
{
    struct strings files = shard_files_at(path);

    for (size_t i = 0; i < files.count; i++)
        add_file(merging, files.items[i]);
    if (files.count == 0)
        add_problem(merging, permanent_printf("%s holds no shard's result", path));
}

static void note_missing(struct merging *merging)
{
    char list[MESSAGE_SIZE] = "";
    size_t missing = 0;

    for (size_t i = 0; i < merging->count; i++)
        if (!merging->parts[i].report && missing++ <= MAX_NAMED_SHARDS)
            append(list, sizeof list, missing > MAX_NAMED_SHARDS ? "%s..." : "%s%zu",
                   list[0] ? ", " : "", i + 1);
    if (missing)
        add_problem(merging, permanent_printf("shard%s %s of %zu %s missing", PLURAL(missing), list,
                                              merging->count, missing == 1 ? "is" : "are"));
}

/* Shards take the benchmarks in turn, so taking one from each restores the manifest's order. */
static void interleave(const struct merging *merging, struct suite_report *report)
{
    LIST_OF(const struct suite_report *) present = {0};
    size_t rounds = 0;

    for (size_t i = 0; i < merging->count; i++) {
        if (merging->parts[i].report) {
            *PUSH(present) = merging->parts[i].report;
            rounds = max_u64(rounds, merging->parts[i].report->benchmarks.count);
        }
    }
    for (size_t round = 0; round < rounds; round++)
        EACH (part, present)
            if (round < (*part)->benchmarks.count)
                *PUSH(report->benchmarks) = (*part)->benchmarks.items[round];
    EACH (part, present)
        if ((*part)->run.started &&
            (!report->run.started || strcmp((*part)->run.started, report->run.started) < 0))
            report->run.started = (*part)->run.started;
}

void merge_shards(struct strings places, const char *run_id, struct suite_report *report)
{
    struct merging merging = {run_id};

    EACH (path, places)
        add_place(&merging, *path);
    note_missing(&merging);
    if (merging.problems[0])
        judge(&report->judgement, CAUSE_SETUP, "%s", merging.problems);
    interleave(&merging, report);

    const struct suite_report *first = merging.first.report;
    if (first) {
        report->manifest = first->manifest;
        report->run.id = first->shard->run_id;
        report->run.partial = first->shard->selection;
        report->run.against = first->run.against;
    }
}
