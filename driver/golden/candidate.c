#include "driver/golden/candidate.h"

#include <string.h>
#include <unistd.h>

#include "driver/check/check.h"
#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"

/* Reads every value, by comparing the output with itself. */
static enum status check_alone(struct request request, bool fail_on_nan,
                               const struct engine *engine, struct error *error)
{
    request.golden = request.output;
    request.policy = (struct policy){.general.rule.strict.fail_on_nan = fail_on_nan,
                                     .include = request.policy.include,
                                     .exclude = request.policy.exclude,
                                     .shape = request.policy.shape};

    json_t *check = check_run(&request, engine);
    const char *reason = get_text(check, "reason"), *blame = BAD_GOLDEN;
    enum verdict verdict = get_verdict(check);

    if (verdict == VERDICT_FAIL && get_count(check, "mismatches"))
        error_set(error, CAUSE_MALFORMED, "it holds NaN, which --allow-nan accepts: %s", reason);
    else
        error_set(error, CAUSE_MALFORMED, "%s",
                  reason + (strstr(reason, blame) == reason ? strlen(blame) : 0));
    json_decref(check);
    return verdict == VERDICT_PASS ? STATUS_OK : STATUS_BAD_DATA;
}

static const char *describe_change(const struct request *request, const struct engine *engine,
                                   bool *passes)
{
    json_t *check = check_run(request, engine);
    const char *change =
        get_verdict(check) == VERDICT_PASS ? "within the old golden's tolerance"
        : get_count(check, "mismatches")
            ? permanent_printf("%s of %s values are beyond the old golden's tolerance",
                               COUNT_CELL(check, "mismatches"), COUNT_CELL(check, "compared"))
            : permanent_printf("%s", get_text(check, "reason"));

    *passes = get_verdict(check) == VERDICT_PASS;
    json_decref(check);
    return change;
}

/* Such as one that came with the benchmark, and that other suites rely on. */
static bool is_foreign(const char *golden, const char *folder)
{
    const char *prefix = path_join(path_absolute(folder), "");

    return golden[0] == '/' && strncmp(path_absolute(golden), prefix, strlen(prefix)) != 0;
}

static enum status examine_output(const struct run_status *run, size_t output, const char *folder,
                                  bool allow_nan, const struct engine *engine, json_t *found,
                                  struct error *error)
{
    struct request request = run->benchmark->requests[output];
    const char *hash, *golden_hash;
    struct stat golden;

    request.output = run_output(run, output);
    request.no_diagnosis = true;
    if (request_has_two_formats(&request))
        return TROUBLE(error, "its golden has another format than %s, so a copy cannot be one",
                       request.output);
    if (same_file(request.golden, request.output))
        return TROUBLE(error, "the golden and the output are the same file, %s", request.output);
    if (stat(request.golden, &golden) == 0 && !S_ISREG(golden.st_mode))
        return TROUBLE(error, "the golden, %s, is not a regular file", request.golden);

    const char *stale = run_staleness(run, request.output);
    if (stale)
        return BAD_DATA(error, "%s", stale);

    /* Hashed first: the copy must have this hash, so it holds the bytes that are checked next. */
    enum status hashed = hash_file(request.output, NULL, &hash, error);
    struct error unhashed = *error;

    TRY(check_alone(request, !allow_nan, engine, error));
    if (hashed != STATUS_OK)
        return BAD_DATA(error, "%s", unhashed.message);
    set_text(found, "output", request.output);
    set_text(found, "hash", hash);
    if (access(request.golden, F_OK) != 0)
        return STATUS_OK;
    TRY(hash_file(request.golden, NULL, &golden_hash, error));
    set_text(found, "golden_hash", golden_hash);
    if (strcmp(hash, golden_hash) == 0)
        return STATUS_OK;

    bool passes;
    const char *change = describe_change(&request, engine, &passes);
    set_text(found, "change", change);
    if (!is_foreign(run->benchmark->paths[output].golden, folder))
        return STATUS_OK;
    if (!passes)
        return TROUBLE(error,
                       "%s, and that golden, %s, is not under --golden, so it is never replaced",
                       change, request.golden);
    set_text(found, "hash", golden_hash);
    json_object_set_new(found, "is_kept", json_true());
    return STATUS_OK;
}

/* GPGPU-Sim and Accel-Sim name their version and build at the top of a log. */
static const char *simulator_version(const char *log)
{
    FILE *file = log ? fopen(log, "re") : NULL;
    char head[8192] = "";

    if (!file)
        return NULL;
    head[fread(head, 1, sizeof head - 1, file)] = '\0';
    fclose(file);

    const char *banner = strstr(head, "GPGPU-Sim Simulator Version");
    int length = banner ? (int)strcspn(banner, "*\r\n") : 0;

    while (length > 0 && banner[length - 1] == ' ')
        length--;
    return banner ? permanent_printf("%.*s", length, banner) : NULL;
}

json_t *candidate_examine(const struct run_status *run, const char *folder, bool allow_nan,
                          const struct engine *engine)
{
    const struct benchmark *benchmark = run->benchmark;
    json_t *result = json_object();
    struct error error = {0};

    set_verdict(result, run->verdict, run->reason);
    if (run->verdict == VERDICT_PASS && benchmark->known_failure)
        set_verdict(
            result, VERDICT_FAIL,
            permanent_printf("it is marked as a known failure: %s", benchmark->known_failure));
    for (size_t i = 0; get_verdict(result) == VERDICT_PASS && i < benchmark->request_count; i++) {
        json_t *found = json_object();
        enum status status = examine_output(run, i, folder, allow_nan, engine, found, &error);

        json_array_append_new(list_at(result, "outputs"), found);
        if (status != STATUS_OK)
            set_verdict(result, status == STATUS_BAD_DATA ? VERDICT_FAIL : VERDICT_ERROR,
                        error.message);
    }
    if (get_verdict(result) != VERDICT_PASS) {
        json_object_del(result, "outputs");
        return result;
    }
    set_text(result, "command", run->record.command[0] ? run->record.command : NULL);
    set_text(result, "device", simulator_version(run->log_path));
    return result;
}
