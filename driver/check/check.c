#include "driver/check/check.h"

#include <string.h>

#include "base/threads.h"
#include "compare/simd/simd.h"
#include "driver/check/fields.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

/* Text is read whole when it is opened. Above this size, a second thread pays for itself. */
enum {
    PARALLEL_OPEN_BYTES = 256 << 10
};

struct side {
    struct source *source;
    enum status status;
    struct error error;
};

struct opening {
    const struct request *request;
    const struct engine *engine;
    struct side *sides;
};

static void open_side(void *context, int number)
{
    const struct opening *opening = context;
    const struct request *request = opening->request;
    struct read_options options = request_read_options(request, number == 0);
    struct side *side = &opening->sides[number];

    options.plain_reads = opening->engine->simd == simd_find("scalar");
    side->status = reader_open(number == 0 ? request->golden : request->output, &options,
                               &side->source, &side->error);
}

static void open_both(const struct request *request, const struct engine *engine,
                      struct side sides[2])
{
    struct opening opening = {request, engine, sides};
    struct stat golden;
    bool is_large = stat(request->golden, &golden) == 0 && golden.st_size > PARALLEL_OPEN_BYTES;
    /* One writer may feed both pipes, and would wait for ever on the one that is not being read. */
    bool are_pipes = input_is_pipe(request->golden) && input_is_pipe(request->output);

    if (are_pipes || (is_large && engine->threads > 1)) {
        threads_run(2, open_side, &opening);
        return;
    }
    open_side(&opening, 0);
    if (sides[0].status == STATUS_OK)
        open_side(&opening, 1);
}

static const char *as_operand(const char *path)
{
    return path[0] == '-' && path[1] ? permanent_printf("./%s", path) : path;
}

struct check_report check_describe(const struct request *request)
{
    struct strings words = {0};

    strings_add(&words, "diff");
    EACH (argument, request->arguments)
        strings_add(&words, *argument);
    strings_add(&words,
                request->in_suite ? path_in_full(request->golden) : as_operand(request->golden));
    strings_add(&words,
                request->in_suite ? path_in_full(request->output) : as_operand(request->output));
    return (struct check_report){.golden = request->golden,
                                 .output = request->output,
                                 .command = simverify_line(words.items, words.count)};
}

enum status files_behind(struct source *source, const struct policy *policy, struct strings *files,
                         struct error *error)
{
    struct strings borrowed = {0};

    TRY(source_files(source, policy, &borrowed, error));
    EACH (file, borrowed)
        strings_add(files, permanent_text(*file));
    return STATUS_OK;
}

struct counts shape_sizes(const struct shape *shape)
{
    struct counts sizes = {0};

    for (int axis = 0; axis < shape->rank; axis++)
        *PUSH(sizes) = shape->dims[axis];
    return sizes;
}

static enum status prepare(const struct request *request, struct source *golden,
                           struct source *output, struct check_files *files, struct error *error)
{
    if (files)
        TRY(files_behind(golden, &request->policy, &files->golden, error));
    if (!output)
        return STATUS_OK;
    if (files)
        TRY(files_behind(output, &request->policy, &files->output, error));
    TRY(request_check_applies(request, golden, output, error));
    if (sources_narrow((struct source *[]){golden, output}, 2, error) != STATUS_OK)
        return STATUS_TROUBLE;
    return sources_check_apart(golden, output, &request->policy, error);
}

static void compare_opened(const struct request *request, const struct engine *engine,
                           struct source *golden, const struct side *output,
                           struct check_report *report)
{
    struct field_listing listing = {request, engine, report,
                                    launches_begin(request, golden, output->source, report)};
    struct source *named = output->source ? output->source : golden;
    struct file_result result;
    struct error error;

    if (output->source)
        compare_sources(golden, output->source, &request->policy, engine,
                        &(struct observer){list_field, &listing}, &result);
    else
        compare_without_output(golden, &output->error, &request->policy, engine, &result);
    judge(&report->judgement, result.verdict == VERDICT_PASS ? CAUSE_NONE : result.cause, "%s",
          result.reason);
    if (listing.launches)
        judge_status(&report->judgement, launches_end(listing.launches, &error), &error);
    report->compared = result.compared;
    report->mismatches = result.mismatches;
    report->outliers = result.outliers;
    report->tolerance_used = (double)result.tolerance_used;
    report->reader = permanent_text(named->reader);
    if (golden->note)
        strings_add(&report->notes, permanent_text(golden->note));
    if (named->note && !same_text(named->note, golden->note))
        strings_add(&report->notes, permanent_text(named->note));
}

/* Naming one path twice asks for a file to be read whole. By any other way it is an accident. */
static enum status check_apart(const struct request *request, struct check_report *report,
                               struct error *error)
{
    bool is_named_twice = strcmp(request->golden, request->output) == 0;

    if (!is_named_twice && !same_file(request->golden, request->output))
        return STATUS_OK;
    if (is_named_twice && !request->in_suite && !input_is_pipe(request->output)) {
        strings_add(&report->notes, "the file was compared with itself");
        return STATUS_OK;
    }
    if (is_absent(request->golden) && !input_is_pipe(request->golden))
        return STATUS_OK;
    return TROUBLE(error, "the golden and the output are the same file, %s%s", request->output,
                   request->in_suite ? "; give --golden and --outputs different folders" : "");
}

void check_run(const struct request *request, const struct engine *engine,
               struct check_report *report, struct check_files *files)
{
    struct side sides[2] = {0};
    const struct side *golden = &sides[0], *output = &sides[1];
    struct judgement *judgement = &report->judgement;
    struct error error;

    *report = check_describe(request);
    judge_status(judgement, check_apart(request, report, &error), &error);
    if (judgement->verdict != VERDICT_PASS)
        return;
    open_both(request, engine, sides);
    if (golden->status == STATUS_BAD_DATA)
        judge(judgement, CAUSE_BAD_GOLDEN, "bad golden: %s", golden->error.message);
    else if (golden->status != STATUS_OK || output->status == STATUS_TROUBLE)
        judge_status(judgement, STATUS_TROUBLE, &(golden->source ? output : golden)->error);
    else if (prepare(request, golden->source, output->source, files, &error) != STATUS_OK)
        judge_status(judgement, STATUS_TROUBLE, &error);
    else
        compare_opened(request, engine, golden->source, output, report);
    if (judgement->verdict == VERDICT_PASS)
        judge_status(judgement, request_check_tolerance(request, golden->source, &error), &error);
    source_close(golden->source);
    source_close(output->source);
}
