#include "driver/golden/candidate.h"

#include <errno.h>
#include <ftw.h>
#include <inttypes.h>
#include <string.h>

#include "compare/scan/survey.h"
#include "driver/check/check.h"
#include "driver/golden/install.h"
#include "driver/run/outputs.h"
#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"
#include "readers/input/compress.h"

/* clang-format off */
#define OWNER struct candidate_file
static SCHEMA(file_schema,
    {VALUE("golden", golden), IS_PATH},
    {VALUE("output", output), IS_PATH},
    {VALUE("hash", hash)},
    {VALUE("golden_hash", golden_hash)},
    {VALUE("change", change)},
    {VALUE("is_kept", is_kept)});
#undef OWNER

#define OWNER struct candidate
SCHEMA(candidate_schema,
    JUDGEMENT_MEMBERS,
    {LIST("files", files, file_schema)},
    {VALUE("command", command)},
    {VALUE("device", device)});
#undef OWNER
/* clang-format on */

/* Some infinities are results, such as the distance to a node out of reach, or a pair of limits. */
static enum status check_numbers(struct source *source, const struct policy *policy,
                                 const struct engine *engine, struct error *error)
{
    uint64_t finite = 0, infinite = 0;

    for (size_t i = 0; i < source->field_count; i++) {
        const struct field *field = &source->fields[i];
        struct census census;

        if (!policy_selects(policy, field->name) || !dtype_is_number(field_leaf_type(field)))
            continue;
        TRY(survey_census((struct view){source, field}, engine, &census, error));
        if (census.nan)
            return FAULT(error, CAUSE_VALUES,
                         "it holds NaN, which --allow-nan accepts: %s: \"%s\" has %" PRIu64,
                         source->path, field->name, census.nan);
        if (census.infinite > 2 && census.finite == 0)
            return FAULT(error, CAUSE_VALUES,
                         "%s: all of \"%s\" is infinite, which --allow-nan accepts", source->path,
                         field->name);
        finite += field_is_data(field) ? census.finite : 0;
        infinite += census.infinite;
    }
    if (infinite && !finite)
        return FAULT(error, CAUSE_VALUES,
                     "%s: all of its results are infinite, which --allow-nan accepts",
                     source->path);
    return STATUS_OK;
}

/* Reads every value, as `verify` does of a golden whose output is missing. */
static enum status check_source(struct source *source, const struct request *request,
                                const struct examination *examination, struct strings *files,
                                struct error *error)
{
    struct file_result result;

    TRY(request_check_applies(request, source, source, error));
    compare_without_output(source, &(struct error){CAUSE_MISSING}, &request->policy,
                           examination->engine, &result);
    if (result.verdict == VERDICT_ERROR)
        return result.cause == CAUSE_SETUP ? TROUBLE(error, "%s", result.reason)
                                           : BAD_DATA(error, "%s", result.reason);
    if (!examination->allow_nan)
        TRY(check_numbers(source, &request->policy, examination->engine, error));
    return files_behind(source, &request->policy, files, error);
}

static enum status check_alone(const struct request *request, const struct examination *examination,
                               struct strings *files, struct error *error)
{
    struct read_options options = request_read_options(request, true);
    struct source *source;

    TRY(reader_open(request->output, &options, &source, error));

    enum status status = check_source(source, request, examination, files, error);
    source_close(source);
    return status;
}

/* A file of a golden folder stays compressed, unless the output has that name too. */
static const char *place_in_folder(const char *golden, const char *file)
{
    for (size_t i = 0; is_absent(golden) && compressed_suffix_at(i); i++) {
        const char *packed = permanent_printf("%s%s", golden, compressed_suffix_at(i));

        if (!is_absent(packed) &&
            is_absent(permanent_printf("%s%s", file, compressed_suffix_at(i))))
            return packed;
    }
    return golden;
}

/* Where a file behind the output goes, so that the copy finds it, or NULL. */
static const char *place_for(const struct request *request, const char *file)
{
    bool is_whole_folder = is_folder(request->output);
    const char *from = is_whole_folder ? request->output : path_folder(request->output);
    const char *rest = path_within(path_absolute(from), path_of_entry(file));

    if (strcmp(file, request->output) == 0)
        return request->golden;
    if (!rest)
        rest = path_within(from, file);
    if (!rest)
        return NULL;
    return is_whole_folder ? place_in_folder(path_join(request->golden, rest), file)
                           : path_join(path_folder(request->golden), rest);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static enum status compare_copy(struct request request, const struct candidate_file *files,
                                size_t count, const char *trial, const struct engine *engine,
                                struct error *error)
{
    struct check_files behind = {0};
    struct check_report check;

    for (size_t i = 0; i < count; i++)
        TRY(copy_checked(files[i].output, files[i].hash,
                         permanent_printf("%s%s", trial, path_of_entry(files[i].golden)), error));
    request.golden = permanent_printf("%s%s", trial, path_of_entry(request.golden));
    check_run(&request, engine, &check, &behind);
    EACH (file, behind.golden)
        if (!path_within(trial, path_absolute(*file)))
            return TROUBLE(error,
                           "a copy of %s would still take values from %s; link to it by a relative "
                           "name, or exclude what it holds",
                           request.output, *file);
    if (check.judgement.verdict != VERDICT_PASS && check.judgement.cause != CAUSE_VALUES)
        return TROUBLE(error, "a copy of %s and its linked files would not be whole: %s",
                       request.output, check.judgement.reason);
    return STATUS_OK;
}

/* A file may name its parts so that a copy goes on reading the run's. Only a trial shows that. */
static enum status try_copy(const struct request *request, const struct candidate_file *files,
                            size_t count, const struct engine *engine, struct error *error)
{
    const char *temporary = text_or_null(getenv("TMPDIR"));
    char *trial =
        permanent_printf("%s/simverify-XXXXXX", path_absolute(temporary ? temporary : P_tmpdir));

    if (!mkdtemp(trial))
        return TROUBLE(error, "cannot create the folder %s: %s", trial, strerror(errno));

    enum status status = compare_copy(*request, files, count, trial, engine, error);
    nftw(trial, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return status;
}

static bool is_replaceable(const char *golden, const char *goldens)
{
    return path_within(path_absolute(goldens), path_of_entry(golden)) != NULL;
}

static enum status add_file(struct candidate *candidate, const char *golden, const char *output,
                            const char *hash, struct error *error)
{
    struct candidate_file *file = PUSH(candidate->files);

    *file = (struct candidate_file){golden, output, hash};
    if (output && !hash)
        TRY(hash_copy(output, golden, NULL, &file->hash, error));
    if (is_folder(golden))
        return TROUBLE(error, "the golden, %s, is not a regular file", golden);
    if (!is_absent(golden) && hash_file(golden, &file->golden_hash, error) != STATUS_OK)
        return TROUBLE(error, "%s", error->message);
    return STATUS_OK;
}

/* What a golden folder or its lock still holds, although the output has no such file. */
static enum status add_leftovers(const char *folder, struct strings files, const struct lock *lock,
                                 struct map *taken, struct candidate *candidate,
                                 struct error *error)
{
    struct strings locked = lock_files_within(lock, folder);

    EACH (file, locked)
        if (is_absent(*file))
            strings_add(&files, *file);
    EACH (file, files) {
        const void **slot = map_named(taken, path_of_entry(*file));

        if (!*slot && path_within(path_absolute(folder), path_of_entry(*file)))
            TRY(add_file(candidate, *file, NULL, NULL, error));
        *slot = *file;
    }
    return STATUS_OK;
}

/* Compares with the golden there now. The candidate's files from `first` on are this output's. */
static enum status describe_change(const struct request *request, bool is_log,
                                   const struct examination *examination,
                                   struct candidate *candidate, size_t first, struct error *error)
{
    struct map *taken = NEW(struct map, 0);
    const char *foreign = NULL, *change = NULL;
    bool differs = is_folder(request->golden);
    struct check_files behind = {0};
    struct check_report check = {{VERDICT_ERROR}};

    for (size_t i = first; i < candidate->files.count; i++) {
        const struct candidate_file *file = &candidate->files.items[i];

        *map_named(taken, path_of_entry(file->golden)) = file;
        differs |= !same_text(file->hash, file->golden_hash);
        foreign = is_replaceable(file->golden, examination->goldens) ? foreign : file->golden;
    }
    if (differs && (foreign || !is_absent(request->golden))) {
        check_run(request, examination->engine, &check, &behind);
        change = check.judgement.verdict == VERDICT_PASS ? "within the old golden's tolerance"
                 : check.mismatches
                     ? permanent_printf("%s of %s values are beyond the old golden's tolerance",
                                        count_cell(check.mismatches), count_cell(check.compared))
                     : check.judgement.reason;
    }
    if (foreign && differs && check.judgement.verdict != VERDICT_PASS)
        return TROUBLE(error,
                       "%s, and that golden, %s, is not under --golden, so it is never replaced",
                       change, foreign);
    if (!foreign && is_folder(request->output))
        TRY(add_leftovers(request->golden, behind.golden, examination->lock, taken, candidate,
                          error));
    for (size_t i = first; i < candidate->files.count; i++) {
        struct candidate_file *file = &candidate->files.items[i];

        /* A log's times and a compressor's choices are no reason to replace the same results. */
        bool may_vary = is_log || (file->output && file->golden_hash &&
                                   copy_is_repacked(file->output, file->golden));

        if (may_vary && check.judgement.verdict == VERDICT_PASS && check.tolerance_used == 0 &&
            check.outliers == 0)
            file->hash = file->golden_hash;
        file->is_kept = foreign;
        file->change =
            file->golden_hash && !same_text(file->hash, file->golden_hash) ? change : NULL;
    }
    return STATUS_OK;
}

static enum status check_request(const struct request *request, struct error *error)
{
    if (request_has_two_formats(request))
        return TROUBLE(error, "its golden has another format than %s, so a copy cannot be one",
                       request->output);
    if (same_file(request->golden, request->output))
        return TROUBLE(error, "the golden and the output are the same file, %s", request->output);
    if (is_folder(request->output) && !is_folder(request->golden) && !is_absent(request->golden))
        return TROUBLE(error, "%s is a folder, but its golden, %s, is one file", request->output,
                       request->golden);
    if (input_is_pipe(request->output))
        return TROUBLE(error, "%s is a pipe, which cannot be both checked and copied",
                       request->output);
    return STATUS_OK;
}

static enum status examine_output(const struct run_status *run, const struct request *request,
                                  const struct examination *examination,
                                  struct candidate *candidate, struct error *error)
{
    size_t first = candidate->files.count;
    const char *hash = NULL, *stale = run_staleness(run, request->output);
    struct strings files = {0};

    TRY(check_request(request, error));
    if (stale)
        return FAULT(error, CAUSE_STALE, "%s", stale);
    /* Hashed first: the copy must have this hash, so it holds the bytes that are checked next. */
    if (hash_copy(request->output, request->golden, NULL, &hash, error) != STATUS_OK)
        hash = NULL;
    TRY(check_alone(request, examination, &files, error));
    EACH (file, files) {
        const char *golden = place_for(request, *file);

        if ((stale = run_staleness(run, *file)))
            return FAULT(error, CAUSE_STALE, "%s", stale);
        if (!golden || same_file(golden, *file))
            return TROUBLE(
                error,
                "%s takes values from %s, which a copy would share with it; keep that file "
                "beside it or below, or exclude what it holds",
                request->output, *file);
        TRY(add_file(candidate, golden, *file, strcmp(*file, request->output) == 0 ? hash : NULL,
                     error));
    }
    if (files.count > 1 && !is_folder(request->output))
        TRY(try_copy(request, &candidate->files.items[first], files.count, examination->engine,
                     error));
    return describe_change(request, run->log_path && same_file(request->output, run->log_path),
                           examination, candidate, first, error);
}

/* A pattern's golden that the user has deleted, and the run no longer writes, leaves the lock. */
static void forget_deleted(const struct examination *examination, const char *pattern,
                           struct candidate *candidate)
{
    struct strings deleted =
        deleted_matching(examination->goldens, pattern, examination->lock->blessed);

    EACH (golden, deleted) {
        bool is_written = false;

        EACH (file, candidate->files)
            is_written |= same_text(path_of_entry(file->golden), path_of_entry(*golden));
        if (!is_written)
            *PUSH(candidate->files) = (struct candidate_file){*golden};
    }
}

void candidate_examine(struct run_status *run, const struct examination *examination,
                       struct candidate *candidate)
{
    struct requests requests =
        outputs_with_goldens(run, examination->goldens, (struct strings){0}, true);
    struct judgement *judgement = &candidate->judgement;
    struct error error;

    EACH (request, requests)
        run_read_printed_output(run, request->output);
    run_check_command(run, NULL);
    *judgement = run->judgement;
    if (run->benchmark->known_failure)
        judge(judgement, CAUSE_VALUES, "it is marked as a known failure: %s",
              run->benchmark->known_failure);
    EACH (request, requests) {
        request->no_diagnosis = true;
        if (judgement->verdict == VERDICT_PASS)
            judge_status(judgement, examine_output(run, request, examination, candidate, &error),
                         &error);
    }
    for (size_t i = 0; i < run->benchmark->request_count; i++)
        forget_deleted(examination, run->benchmark->paths[i].golden.pattern, candidate);
    if (judgement->verdict != VERDICT_PASS)
        candidate->files.count = 0;
    candidate->command = run->record.command;
    candidate->device = run->record.simulator ? run->record.simulator
                        : run->log            ? run->log->build
                                              : NULL;
}
