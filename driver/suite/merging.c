#include "driver/suite/merging.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/report/summary.h"
#include "driver/suite/shard.h"
#include "driver/system/document.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/wildcards.h"

enum {
    MAX_SHARDS = 1000000,
    MAX_NAMED_SHARDS = 20
};

struct part {
    const char *path;
    json_t *report; /* NULL while it is missing. */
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

static json_t *about(const json_t *report)
{
    return json_object_get(report, "shard");
}

/* `part` must be of the same run as the first. */
static enum status check_same_run(const struct part *first, const struct part *part,
                                  struct error *error)
{
    static const char *const traits[][2] = {
        {"run_id", "its --run-id"},          {"count", "the number of shards"},
        {"suite", "its manifest or --only"}, {"total", "the number of benchmarks"},
        {"outputs", "its --outputs folder"}, {"golden", "its --golden folder"}};

    for (size_t i = 0; i < COUNT_OF(traits); i++) {
        json_t *own = json_object_get(about(part->report), traits[i][0]);
        json_t *expected = json_object_get(about(first->report), traits[i][0]);

        if ((own || expected) && !json_equal(own, expected))
            return TROUBLE(error, "%s is from another run than %s: %s differs", part->path,
                           first->path, traits[i][1]);
    }
    return STATUS_OK;
}

/* The files can be held against it only on a machine that has them. */
static enum status check_files(const struct part *part, struct error *error)
{
    json_t *shard = about(part->report), *time;
    const char *path;

    if (modified_at(get_text(shard, "outputs")) < 0)
        return STATUS_OK;
    json_object_foreach (json_object_get(shard, "files"), path, time)
        if (strtoll(get_text(json_object_get(shard, "files"), path), NULL, 10) != modified_at(path))
            return TROUBLE(error,
                           "%s is from another run: %s has changed since (if it was only copied, "
                           "give the shards a --run-id)",
                           part->path, path);
    return STATUS_OK;
}

static enum status check_whole(const struct part *part, struct error *error)
{
    const json_t *shard = about(part->report),
                 *results = json_object_get(part->report, "benchmarks");
    uint64_t index = get_count(shard, "index"), count = get_count(shard, "count");

    if (index == 0 || index > count || count > MAX_SHARDS)
        return TROUBLE(error, "%s is not the result of a shard; --shard I/N writes those",
                       part->path);
    if (json_object_get(shard, "problem"))
        return TROUBLE(error, "%s: %s", part->path, get_text(shard, "problem"));

    uint64_t expected = (get_count(shard, "total") + count - index) / count, named = 0;
    for (size_t i = 0; i < json_array_size(results); i++)
        named += get_text(json_array_get(results, i), "name")[0] != '\0';
    if (named != expected || json_array_size(results) != expected)
        return TROUBLE(error, "%s: expected %" PRIu64 " benchmarks, found %" PRIu64, part->path,
                       expected, named);
    return check_files(part, error);
}

static enum status place(struct merging *merging, const struct part *part, struct error *error)
{
    const json_t *shard = about(part->report);

    TRY(check_whole(part, error));
    if (merging->run_id && strcmp(get_text(shard, "run_id"), merging->run_id) != 0)
        return TROUBLE(error, "%s is from another run: expected the id \"%s\", found \"%s\"",
                       part->path, merging->run_id, get_text(shard, "run_id"));
    if (!merging->parts) {
        merging->first = *part;
        merging->count = get_count(shard, "count");
        merging->parts = permanent_alloc(merging->count * sizeof *merging->parts);
    }
    TRY(check_same_run(&merging->first, part, error));

    struct part *slot = &merging->parts[get_count(shard, "index") - 1];
    if (slot->report)
        return TROUBLE(error, "shard %" PRIu64 " of %zu is repeated: %s and %s",
                       get_count(shard, "index"), merging->count, slot->path, part->path);
    *slot = *part;
    return STATUS_OK;
}

static void add_file(struct merging *merging, const char *path)
{
    struct part part = {path};
    struct error error;

    if (document_load(path, "a shard's result", &part.report, &error) != STATUS_OK ||
        place(merging, &part, &error) != STATUS_OK) {
        add_problem(merging, error.message);
        json_decref(part.report);
    }
}

struct strings shard_files_at(const char *place)
{
    struct strings files = {0};
    struct stat kind;

    if (stat(place, &kind) != 0 || !S_ISDIR(kind.st_mode)) {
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
static json_t *interleave(const struct merging *merging)
{
    json_t *results = json_array();
    struct part *present = NULL;
    size_t count = 0, before;

    for (size_t i = 0; i < merging->count; i++)
        if (merging->parts[i].report)
            *PERMANENT_PUSH(present, count) = merging->parts[i];
    for (size_t round = 0; round == 0 || json_array_size(results) > before; round++) {
        before = json_array_size(results);
        for (size_t i = 0; i < count; i++)
            json_array_append(
                results, json_array_get(json_object_get(present[i].report, "benchmarks"), round));
    }
    return results;
}

json_t *merge_shards(const struct strings *places, const char *run_id)
{
    struct merging merging = {run_id};

    for (size_t i = 0; i < places->count; i++)
        add_place(&merging, places->items[i]);
    note_missing(&merging);

    json_t *report =
        summary_report(get_text(merging.first.report, "manifest"), interleave(&merging),
                       merging.problems[0] ? merging.problems : NULL);
    for (size_t i = 0; i < merging.count; i++)
        json_decref(merging.parts[i].report);
    return report;
}
