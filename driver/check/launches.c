#include "driver/check/launches.h"

#include <inttypes.h>

#include "driver/check/check.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"
#include "readers/capture/capture.h"

/* A launch that changed nothing, or whose fields are excluded, is unjudged. */
enum launch_state {
    LAUNCH_UNJUDGED,
    LAUNCH_RIGHT,
    LAUNCH_WRONG,
    LAUNCH_STRAY, /* The golden has another here. */
    LAUNCH_STUCK
};

struct launch_listing {
    const struct request *request;
    struct source *golden, *output;
    struct check_report *report;
    enum launch_state *states; /* By launch number. */
    const char *first_reason;  /* Of the first field with wrong values. */
    bool blames_no_kernel;     /* Its inputs or its order differ, which no instruction explains. */
    bool reached_host;
    uint64_t last_trusted; /* The launches after it ran on wrong values. */
    struct map kernels;    /* From a name to its position in the report. */
};

struct launch_listing *launches_begin(const struct request *request, struct source *golden,
                                      struct source *output, struct check_report *report)
{
    if (!source_is_capture(golden) || !source_is_capture(output))
        return NULL;

    uint64_t count = capture_facts(golden).launch_count;
    report->is_capture = true;
    report->launches = count;
    report->capture_mode = capture_facts(output).mode;
    report->can_follow = capture_facts(golden).mode != CAPTURE_RESULTS_ONLY;
    report->judges_launches = report->can_follow && report->capture_mode != CAPTURE_RESULTS_ONLY;
    return NEW(struct launch_listing, request, golden, output, report,
               permanent_array(max_u64(count, capture_facts(output).launch_count) + 1,
                               sizeof(enum launch_state)),
               .last_trusted = UINT64_MAX);
}

static struct first_wrong *describe_place(const struct capture_place *place)
{
    char shape[CAPTURE_SHAPE_TEXT_SIZE] = "";
    bool is_launch = place->work == WORK_LAUNCH;

    if (place->shape)
        capture_shape_format(place->shape, shape);
    return NEW(struct first_wrong, .launch = is_launch ? place->launch : 0,
               .after_launch = is_launch ? 0 : place->launch, .copy = place->copy,
               .kernel = permanent_text(place->kernel), .argument = permanent_text(place->argument),
               .member = text_or_null(place->member), .shape = text_or_null(shape));
}

/* What else than a fault of the device could explain the first wrong field. */
static enum status advise(struct launch_listing *listing, const struct pair *pair,
                          struct error *error)
{
    const struct capture_place *place = capture_place_of(pair->golden.field);
    struct strings *advice = &listing->report->first_wrong->advice;
    bool is_reordered, uploads_differ;

    TRY(capture_is_reordered(pair->golden, pair->actual, &is_reordered, error));
    TRY(capture_uploads_differ(pair->golden, listing->output, &uploads_differ, error));
    listing->blames_no_kernel = is_reordered || uploads_differ;
    if (is_reordered)
        strings_add(advice,
                    permanent_printf("it holds the same values in another order; if atomics "
                                     "fill it, --any-order %s accepts that",
                                     shell_word(place->label)));
    if (uploads_differ)
        strings_add(advice, permanent_printf(
                                "the host uploaded other data before this; if it seeds from the "
                                "clock, capture it with --uploads-from %s",
                                shell_word(listing->request->golden)));
    if (place->is_untyped)
        strings_add(advice,
                    permanent_printf("its type is not known, so it must match exactly; give the "
                                     "type as in --element-type %s",
                                     shell_word(permanent_printf("%s=f32", place->label))));
    return STATUS_OK;
}

enum status launches_add_field(struct launch_listing *listing, const struct field_result *result,
                               struct error *error)
{
    if (!result->pair) /* It is excluded, or comes after the two runs parted. */
        return STATUS_OK;

    const struct capture_place *place = capture_place_of(result->pair->golden.field);
    struct check_report *report = listing->report;

    if (place->work == WORK_LAUNCH && listing->states[place->launch] != LAUNCH_WRONG)
        listing->states[place->launch] = result->failed ? LAUNCH_WRONG : LAUNCH_RIGHT;
    listing->reached_host |= result->failed && place->work == WORK_DOWNLOAD;
    if (!result->failed || report->first_wrong)
        return STATUS_OK;
    report->first_wrong = describe_place(place);
    report->first_wrong->field = permanent_text(result->name);
    listing->first_reason = permanent_text(result->reason);
    if (report->capture_mode != CAPTURE_FOLLOW)
        listing->last_trusted = place->launch;
    return advise(listing, result->pair, error);
}

static struct kernel_report *kernel_named(struct launch_listing *listing, const char *name,
                                          struct strings opcodes)
{
    const void **position = map_named(&listing->kernels, name);
    struct check_report *report = listing->report;

    if (!*position) {
        *position = NEW(size_t, report->kernels.count);
        *PUSH(report->kernels) = (struct kernel_report){
            permanent_text(name), .opcodes = text_or_null(strings_joined(opcodes, " "))};
    }
    return &report->kernels.items[*(const size_t *)*position];
}

static void add_launch(void *context, uint64_t launch, const char *name, struct strings opcodes)
{
    struct launch_listing *listing = context;
    struct kernel_report *kernel = kernel_named(listing, name, opcodes);
    enum launch_state state = listing->states[launch];
    /* With results alone, a pass speaks for every launch. */
    bool is_right = state == LAUNCH_RIGHT || (listing->report->judgement.verdict == VERDICT_PASS &&
                                              !listing->report->judges_launches);

    kernel->launches++;
    if (state >= LAUNCH_WRONG) {
        kernel->wrong_launches++;
        *PUSH(listing->report->wrong_launches) = launch;
    }
    if (launch > listing->last_trusted)
        return;

    enum finding finding = state == LAUNCH_WRONG && !listing->blames_no_kernel ? FINDING_WRONG
                           : state == LAUNCH_STUCK                             ? FINDING_UNFINISHED
                           : is_right                                          ? FINDING_RIGHT
                                                                               : FINDING_NONE;
    kernel->finding = finding > kernel->finding ? finding : kernel->finding;
}

/* Captures one launch again, or with 0 every one, on the golden's values, and judges that. */
static const char *follow_command(const struct request *request, const char *program,
                                  uint64_t launch)
{
    const char *golden = request->in_suite ? path_in_full(request->golden) : request->golden;
    const char *output = request->in_suite ? path_in_full(request->output) : request->output;
    const char *again = launch ? permanent_printf("%s.%" PRIu64, output, launch)
                               : permanent_printf("%s.followed", output);
    const char *capture[] = {"capture",
                             "--follow",
                             golden,
                             launch ? "--launch" : NULL,
                             launch ? permanent_printf("%" PRIu64, launch) : NULL,
                             "-o",
                             again,
                             "--"};
    struct request judging = *request;

    judging.output = again;

    const char *command = permanent_printf("%s %s; %s", simverify_line(capture, COUNT_OF(capture)),
                                           program, check_describe(&judging).command);
    return request->directory
               ? permanent_printf("(cd %s && %s)", shell_word(request->directory), command)
               : command;
}

static void add_command(const struct launch_listing *listing, struct first_wrong *first)
{
    const struct request *request = listing->request;
    struct capture_facts golden = capture_facts(listing->golden);
    struct capture_facts output = capture_facts(listing->output);
    const char *program = request->program ? request->program : output.command;

    if (listing->report->can_follow && program[0] && !output.only_launch &&
        first->launch <= golden.launch_count && !input_is_pipe(request->golden) &&
        !input_is_pipe(request->output) && (first->launch || output.mode == CAPTURE_RESULTS_ONLY))
        first->command = follow_command(request, program, first->launch);
}

/* The program may take other steps because of wrong values, and then those are the cause. */
static void lead_with_values(const struct launch_listing *listing)
{
    struct check_report *report = listing->report;
    const struct first_wrong *first = report->first_wrong;

    if (report->judgement.cause != CAUSE_VALUES && report->judgement.cause != CAUSE_STRUCTURE)
        return;
    if (report->judgement.cause == CAUSE_STRUCTURE)
        report->first_wrong->sequel = report->judgement.reason;
    report->judgement.cause = CAUSE_VALUES;
    report->judgement.reason =
        first->launch
            ? permanent_printf("%s: launch %" PRIu64 " of %" PRIu64 " (%s) is the first wrong one",
                               report->output, first->launch, report->launches, first->kernel)
            : permanent_printf("%s: %s", report->output, listing->first_reason);
}

enum status launches_end(struct launch_listing *listing, struct error *error)
{
    struct check_report *report = listing->report;
    struct capture_facts output = capture_facts(listing->output);
    const struct capture_place *stray = &output.stray_launch;

    if (report->judgement.verdict == VERDICT_ERROR) {
        report->first_wrong = NULL;
        return STATUS_OK;
    }

    struct first_wrong *first = report->first_wrong;
    if (stray->launch && (!first || stray->launch <= first->launch + first->after_launch)) {
        if (!first ||
            first->launch != stray->launch) /* Another grid still has its values judged. */
            first = report->first_wrong = describe_place(stray);
        listing->last_trusted = stray->launch;
        listing->states[stray->launch] = output.is_stuck ? LAUNCH_STUCK : LAUNCH_STRAY;
    } else if (first) {
        lead_with_values(listing);
    }
    if (first && first->field) {
        first->reached_host = listing->reached_host;
        first->knows_host =
            listing->reached_host || (output.mode != CAPTURE_FOLLOW && output.is_whole);
    }
    if (output.is_stuck)
        listing->states[stray->launch] = LAUNCH_STUCK;
    if (first && (first->field || output.is_stuck))
        add_command(listing, first);
    TRY(capture_each_launch(listing->golden, add_launch, listing, error));
    if (stray->launch > report->launches)
        *PUSH(report->wrong_launches) = stray->launch;
    return STATUS_OK;
}
