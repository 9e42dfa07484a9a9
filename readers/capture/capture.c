#include "readers/capture/capture.h"

#include <inttypes.h>
#include <stdlib.h>

#include "compare/compare.h"
#include "readers/capture/ptx.h"
#include "readers/capture/values.h"

static const char *const mode_notes[CAPTURE_MODE_COUNT] = {
    [CAPTURE_RESULTS_ONLY] = "only what the program copied back is judged, not each launch",
    [CAPTURE_GOLDEN_UPLOADS] = "the program ran on the golden's uploads",
    [CAPTURE_FOLLOW] = "each launch ran on the golden's values, which can hide errors that add up",
};

static enum status read_range(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error)
{
    const struct slice *slice = field->detail;

    if (!cursor->state && !(cursor->state = pages_new()))
        return NO_MEMORY(error);
    cursor->release = pages_free;
    return (slice->in_any_order ? order_read : values_read)(
        (struct capture *)source, slice, cursor->state, first, count, values, error);
}

static void locate(struct source *source, const struct field *field, uint64_t index,
                   char place[PLACE_SIZE])
{
    (void)source;
    (void)index;
    if (((const struct slice *)field->detail)->in_any_order)
        append(place, PLACE_SIZE, " in sorted order");
}

/* NULL for the end. */
static const struct step *step_at(const struct recording *recording, size_t position)
{
    return position < recording->steps.count ? &recording->steps.items[position] : NULL;
}

/* Whether the fields of the two steps correspond. Two launches may still differ in shape. */
static bool is_same_step(const struct recording *golden, const struct recording *actual,
                         size_t position)
{
    const struct step *expected = step_at(golden, position), *found = step_at(actual, position);

    if (!expected || !found)
        return expected == found;
    if (expected->kind == RECORD_LAUNCH && found->kind == RECORD_LAUNCH)
        return strcmp(kernel_of(golden, expected)->symbol, kernel_of(actual, found)->symbol) == 0;
    return expected->kind == found->kind && expected->number == found->number &&
           expected->offset == found->offset && expected->size == found->size &&
           expected->extra == found->extra;
}

/* How many steps were completed. The end counts as one. */
static size_t steps_done(const struct recording *recording)
{
    return recording->steps.count - recording->is_in_step + recording->has_end;
}

static void compare_steps(const struct recording *golden, struct capture *actual)
{
    const struct recording *own = &actual->recording;
    size_t limit = min_u64(steps_done(golden), steps_done(own)), at = 0;

    for (; at < limit && is_same_step(golden, own, at); at++) {
        const struct step *expected = step_at(golden, at), *found = step_at(own, at);

        if (found && found->shape &&
            memcmp(expected->shape, found->shape, sizeof *found->shape) != 0)
            actual->divergence = min_u64(actual->divergence, at);
        if (found && found->kind == RECORD_ALLOCATE)
            actual->is_shifted |= buffer_numbered(golden, found->number)->address !=
                                  buffer_numbered(own, found->number)->address;
    }
    actual->shared_steps = at;
    if (at < limit)
        actual->divergence = min_u64(actual->divergence, at);
}

/* Judging "what either side changed" needs both. More captures may join, as in a calibration. */
static enum status align(struct source *golden_source, struct source *actual_source,
                         struct error *error)
{
    struct capture *golden = (struct capture *)golden_source;
    struct capture *actual = (struct capture *)actual_source;

    if (actual->leader == golden->leader)
        return STATUS_OK;
    if (golden->leader != golden || actual->leader != actual || actual->next)
        return TROUBLE(error, "%s is already being compared with another capture",
                       actual_source->path);
    compare_steps(&golden->recording, actual);
    actual->leader = golden;
    actual->next = golden->next;
    golden->next = actual;
    return fields_list(golden, error);
}

static void describe_step(const struct recording *recording, size_t position, char *text)
{
    static const char *const verbs[] = {[RECORD_ALLOCATE] = "an allocation",
                                        [RECORD_UPLOAD] = "an upload",
                                        [RECORD_COPY] = "a copy on the device",
                                        [RECORD_DOWNLOAD] = "a copy to the host"};
    const struct step *step = step_at(recording, position);

    if (!step) {
        append(text, MESSAGE_SIZE, "the program's end");
    } else if (step->kind != RECORD_LAUNCH) {
        append(text, MESSAGE_SIZE, "%s of %" PRIu64 " byte%s (buffer %" PRIu32 ")",
               verbs[step->kind], step->size, PLURAL(step->size), step->number);
    } else {
        char shape[CAPTURE_SHAPE_TEXT_SIZE];

        capture_shape_format(step->shape, shape);
        append(text, MESSAGE_SIZE, "launch %" PRIu64 " (%.200s, %s)", step->launch,
               kernel_of(recording, step)->name, shape);
    }
}

static void append_sizes(char *text, const char *name, const uint64_t sizes[3])
{
    append(text, CAPTURE_SHAPE_TEXT_SIZE, "%s %" PRIu64, name, sizes[0]);
    for (int axis = 1; axis < (sizes[2] > 1 ? 3 : sizes[1] > 1 ? 2 : 1); axis++)
        append(text, CAPTURE_SHAPE_TEXT_SIZE, "x%" PRIu64, sizes[axis]);
}

void capture_shape_format(const struct capture_shape *shape, char text[CAPTURE_SHAPE_TEXT_SIZE])
{
    text[0] = '\0';
    if (!shape->grid[0] && !shape->block[0])
        append(text, CAPTURE_SHAPE_TEXT_SIZE, "no grid");
    else
        append_sizes(text, shape->block[0] ? "grid" : "threads", shape->grid);
    if (shape->block[0])
        append_sizes(text, ", block", shape->block);
}

static enum status check_end(const struct capture *capture, struct error *error)
{
    const struct recording *recording = &capture->recording;
    size_t count = recording->steps.count;

    if (recording->has_end)
        return STATUS_OK;
    error_set(error, recording->failure ? CAUSE_CRASHED : CAUSE_STOPPED_EARLY,
              "%s: the capture has no end: ", capture->base.source.path);
    if (recording->failure)
        append(error->message, MESSAGE_SIZE, "the device reported %.200s", recording->failure);
    else
        append(error->message, MESSAGE_SIZE, "the program or the file stops");
    if (count) {
        append(error->message, MESSAGE_SIZE, recording->is_in_step ? " during " : " after ");
        describe_step(recording, count - 1, error->message);
    }
    return STATUS_BAD_DATA;
}

static enum status check_steps(const struct capture *capture, struct error *error)
{
    size_t at = capture->divergence;

    if (at == SIZE_MAX)
        return STATUS_OK;

    uint64_t before = at ? capture->recording.steps.items[at - 1].launch : 0;
    error_set(error, CAUSE_STRUCTURE,
              "%s: the program took other steps: after %" PRIu64 " launch%s comes ",
              capture->base.source.path, before, before == 1 ? "" : "es");
    describe_step(&capture->recording, at, error->message);
    append(error->message, MESSAGE_SIZE, ", but the golden has ");
    describe_step(&capture->leader->recording, at, error->message);
    return STATUS_BAD_DATA;
}

static enum status review(struct source *golden, struct source *actual, const struct policy *policy,
                          const struct engine *engine, struct file_result *result,
                          struct error *error)
{
    (void)golden, (void)policy, (void)engine, (void)error;
    if (source_is_capture(actual))
        ((struct capture *)actual)->has_failed = result->verdict == VERDICT_FAIL;
    return STATUS_OK;
}

/* These faults are no field's, so that no choice of fields can leave them out. */
static enum status finish(struct source *source, struct error *error)
{
    const struct capture *capture = (const struct capture *)source;

    TRY(input_source_finish(source, error));
    TRY(check_steps(capture, error));
    TRY(check_end(capture, error));
    if (capture->recording.mode != CAPTURE_FOLLOW)
        return STATUS_OK;
    if (capture->is_golden)
        return TROUBLE(error, "%s was captured with --follow, so it cannot be a golden",
                       source->path);
    if (!capture->has_failed && !capture->options.accepts_followed)
        return TROUBLE(error,
                       "%s was captured with --follow, and no launch is wrong on the golden's "
                       "values; that can hide errors that add up, so run it without --follow",
                       source->path);
    return STATUS_OK;
}

static void close_capture(struct source *source)
{
    struct capture *capture = (struct capture *)source;

    for (struct capture *other = capture->leader, *next; other; other = next) {
        next = other->next;
        if (capture == capture->leader) { /* The others' fields go with the leader. */
            other->leader = other;
            other->next = NULL;
            other->base.source.field_count = 0;
        } else if (next == capture) {
            other->next = capture->next;
        }
    }
    free(capture->sorted);
    arena_clear(&capture->slices);
    replay_end(&capture->replay);
    recording_clear(&capture->recording);
    input_source_close(source);
}

static const struct source_ops capture_ops = {.read_range = read_range,
                                              .locate = locate,
                                              .align = align,
                                              .review = review,
                                              .finish = finish,
                                              .close = close_capture};

static enum status open_capture(struct input *file, const struct read_options *options,
                                struct source **source, struct error *error)
{
    struct capture *capture = input_source_new(sizeof *capture, &capture_ops, file);

    if (!capture)
        return NO_MEMORY(error);
    *source = &capture->base.source;
    capture->options = options->capture;
    capture->is_golden = options->is_golden;
    capture->leader = capture;
    capture->shared_steps = capture->divergence = SIZE_MAX;
    capture->lowest_address = UINT64_MAX;
    pthread_mutex_init(&capture->sorting, NULL);
    TRY(recording_read(&capture->recording, &capture->base.file, error));
    TRY(replay_begin(&capture->replay, &capture->recording, error));
    for (size_t i = 0; i < capture->recording.buffers.count; i++) {
        const struct buffer *buffer = &capture->recording.buffers.items[i];

        if (buffer->address) {
            capture->lowest_address = min_u64(capture->lowest_address, buffer->address);
            capture->highest_address =
                max_u64(capture->highest_address, buffer->address + buffer->size);
        }
    }
    (*source)->is_ordered = true;
    (*source)->note = mode_notes[capture->recording.mode];
    return fields_list(capture, error);
}

const struct reader capture_reader = {
    .name = "capture",
    .summary = "what `simverify capture` recorded of a CUDA or OpenCL program",
    .open = open_capture,
};

bool source_is_capture(const struct source *source)
{
    return source && source->ops == &capture_ops;
}

const struct capture_place *capture_place_of(const struct field *field)
{
    return &((const struct slice *)field->detail)->place;
}

struct capture_facts capture_facts(const struct source *source)
{
    const struct capture *capture = (const struct capture *)source;
    const struct recording *recording = &capture->recording;
    struct capture_facts facts = {recording->mode, recording->only_launch, launch_count(recording),
                                  recording->command,
                                  recording->has_end && capture->divergence == SIZE_MAX};
    size_t at = min_u64(capture->divergence, recording->has_end ? SIZE_MAX : steps_done(recording));

    /* It is the launch that the program began there, or else the one that it should have. */
    for (int side = 0; side < 2 && !facts.stray_launch.launch; side++) {
        const struct step *step = step_at(recording, at);

        if (step && step->kind == RECORD_LAUNCH && (side == 0 || at == capture->divergence))
            facts.stray_launch = (struct capture_place){WORK_LAUNCH, step->launch,
                                                        .kernel = kernel_of(recording, step)->name,
                                                        .shape = step->shape};
        recording = &capture->leader->recording;
    }
    facts.is_stuck = facts.stray_launch.launch && at != capture->divergence;
    return facts;
}

static enum status compare_uploads(struct capture *sides[2], const struct recording *recording,
                                   uint64_t time, struct unpacker *unpacker, uint8_t *contents,
                                   bool *differ, struct error *error)
{
    for (size_t i = 0; !*differ && i < recording->changes.count; i++) {
        const struct page_record *change = &recording->changes.items[i];
        const struct step *step = step_at(recording, change->time / PHASE_COUNT);
        struct moment moment = {change->time, page_of(change), change->buffer};
        size_t offset = change->offset % CAPTURE_PAGE_SIZE;

        if (change->kind != RECORD_WRITTEN || change->time >= time || !step ||
            (change->time % PHASE_COUNT == PHASE_DURING && step->kind != RECORD_UPLOAD))
            continue;
        for (int side = 0; side < 2; side++)
            TRY(replay_contents(&sides[side]->replay, moment, unpacker,
                                contents + side * CAPTURE_PAGE_SIZE, error));
        *differ =
            memcmp(contents + offset, contents + CAPTURE_PAGE_SIZE + offset, change->size) != 0;
    }
    return STATUS_OK;
}

enum status capture_uploads_differ(struct view golden, struct source *actual, bool *differ,
                                   struct error *error)
{
    struct capture *sides[] = {(struct capture *)golden.source, (struct capture *)actual};
    uint64_t time = ((const struct slice *)golden.field->detail)->time;
    struct unpacker *unpacker = unpacker_new();
    uint8_t *contents = malloc(2 * CAPTURE_PAGE_SIZE);
    enum status status = unpacker && contents ? STATUS_OK : NO_MEMORY(error);
    bool were_restored = sides[1]->recording.mode == CAPTURE_GOLDEN_UPLOADS ||
                         sides[1]->recording.mode == CAPTURE_FOLLOW;

    *differ = false;
    for (int side = 0; status == STATUS_OK && !were_restored && side < 2; side++)
        status = compare_uploads(sides, &sides[side]->recording, time, unpacker, contents, differ,
                                 error);
    unpacker_free(unpacker);
    free(contents);
    return status;
}

enum status capture_each_launch(struct source *source, launch_visitor *visit, void *context,
                                struct error *error)
{
    const struct recording *recording = &((struct capture *)source)->recording;
    struct strings *opcodes =
        arena_alloc(&source->arena, (recording->kernels.count + 1) * sizeof *opcodes);

    for (size_t i = 0; opcodes && i < recording->kernels.count; i++) {
        const struct kernel *kernel = &recording->kernels.items[i];

        if (!kernel->code.text || kernel->code.language != CAPTURE_PTX)
            continue;

        const struct ptx_kernel *ptx = ptx_read(kernel->code.text, kernel->symbol, &source->arena);
        if (!ptx)
            return NO_MEMORY(error);
        opcodes[i] = ptx_opcodes(ptx);
    }
    for (size_t i = 0; opcodes && i < recording->steps.count; i++) {
        const struct step *step = &recording->steps.items[i];

        if (step->kind == RECORD_LAUNCH)
            visit(context, step->launch, kernel_of(recording, step)->name,
                  opcodes[step->number - 1]);
    }
    return opcodes ? STATUS_OK : NO_MEMORY(error);
}
