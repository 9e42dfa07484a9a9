#include "driver/check/check.h"

#include <stdlib.h>

#include "base/threads.h"
#include "compare/simd/simd.h"
#include "driver/check/fields.h"
#include "driver/system/permanent.h"
#include "driver/system/shell.h"

/* Text is read whole when it is opened. Above this size, a second thread pays for itself. */
enum {
    PARALLEL_OPEN_BYTES = 256 << 10
};

struct side {
    struct source *source;
    enum status status;
    struct error error;
};

enum status check_engine(int sharers, struct engine *engine, struct error *error)
{
    const char *forced = getenv("SIMVERIFY_ISA");

    *engine = engine_default();
    engine->threads = engine->threads > sharers ? engine->threads / sharers : 1;
    if (!forced || !forced[0] || (engine->simd = simd_find(forced)))
        return STATUS_OK;
    error_set(error, CAUSE_SETUP, "SIMVERIFY_ISA is \"%s\", but this processor runs only", forced);
    for (size_t i = 0; simd_available(i); i++)
        append(error->message, MESSAGE_SIZE, "%s %s", i ? "," : "", simd_available(i)->name);
    return STATUS_TROUBLE;
}

struct opening {
    const struct request *request;
    struct side *sides;
    bool plain_reads;
};

static void open_side(void *context, int number)
{
    const struct opening *opening = context;
    const struct request *request = opening->request;
    struct read_options options = request_read_options(request, number == 0);
    struct side *side = &opening->sides[number];

    options.plain_reads = opening->plain_reads;
    side->status = reader_open(number == 0 ? request->golden : request->output, &options,
                               &side->source, &side->error);
}

static void open_both(const struct request *request, const struct engine *engine,
                      struct side sides[2])
{
    struct opening opening = {request, sides, engine->simd == simd_find("scalar")};
    struct stat golden;
    bool is_large = stat(request->golden, &golden) == 0 && golden.st_size > PARALLEL_OPEN_BYTES;

    if (is_large && engine->threads > 1) {
        threads_run(2, open_side, &opening);
    } else {
        open_side(&opening, 0);
        open_side(&opening, 1);
    }
}

static void set_command(json_t *result, const struct request *request)
{
    const char *paths[] = {request->golden, request->output};
    struct strings words = {0};

    strings_add(&words, "diff");
    for (size_t i = 0; i < request->arguments.count; i++)
        strings_add(&words, request->arguments.items[i]);
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        strings_add(&words, paths[i][0] == '-' ? permanent_printf("./%s", paths[i]) : paths[i]);
    set_text(result, "command", simverify_line(words.items, words.count));
}

static json_t *describe(const struct request *request, const struct file_result *comparison)
{
    json_t *result = json_object();

    set_verdict(result, comparison->verdict, comparison->reason);
    set_text(result, "golden", request->golden);
    set_text(result, "output", request->output);
    set_count(result, "compared", comparison->compared);
    set_count(result, "mismatches", comparison->mismatches);
    if (comparison->outliers)
        set_count(result, "outliers", comparison->outliers);
    set_real(result, "tolerance_used", comparison->tolerance_used);
    if (request->golden && request->output)
        set_command(result, request);
    list_at(result, "fields");
    return result;
}

json_t *check_error(const struct request *request, const char *reason)
{
    struct file_result comparison = {.verdict = VERDICT_ERROR};

    append(comparison.reason, MESSAGE_SIZE, "%s", reason);
    return describe(request, &comparison);
}

static json_t *compare_opened(const struct request *request, const struct engine *engine,
                              struct source *golden, const struct side *output)
{
    struct field_report fields = {.request = request, .engine = engine, .result = json_object()};
    struct observer observer = {field_report_add, &fields};
    struct file_result comparison;
    struct error error;

    if (output->source &&
        sources_narrow((struct source *[]){golden, output->source}, 2, &error) != STATUS_OK) {
        json_decref(fields.result);
        return check_error(request, error.message);
    }
    if (output->source)
        compare_sources(golden, output->source, &request->policy, engine, &observer, &comparison);
    else
        compare_without_output(golden, &output->error, &request->policy, engine, &comparison);

    json_t *result = describe(request, &comparison);
    const char *note = golden->note || !output->source ? golden->note : output->source->note;

    set_text(result, "reader", output->source ? output->source->reader : golden->reader);
    if (note)
        json_array_append_new(list_at(fields.result, "notes"), json_text(note));
    json_object_update(result, fields.result);
    json_decref(fields.result);
    return result;
}

json_t *check_run(const struct request *request, const struct engine *engine)
{
    struct side sides[2];
    const struct side *golden = &sides[0], *output = &sides[1];
    json_t *result;

    open_both(request, engine, sides);
    if (golden->source && output->source)
        sides[0].status =
            sources_check_apart(golden->source, output->source, &request->policy, &sides[0].error);
    if (golden->status != STATUS_OK) {
        struct error blamed;

        error_set(&blamed, CAUSE_SETUP, "%s%s", golden->status == STATUS_BAD_DATA ? BAD_GOLDEN : "",
                  golden->error.message);
        result = check_error(request, blamed.message);
    } else if (output->status == STATUS_TROUBLE) {
        result = check_error(request, output->error.message);
    } else {
        result = compare_opened(request, engine, golden->source, output);
    }
    source_close(golden->source);
    source_close(output->source);
    return result;
}
