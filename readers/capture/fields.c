#include "readers/capture/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "readers/capture/regions.h"
#include "readers/capture/values.h"

/*
 * The default bound on a float, as a share of the value or of a typical value of its field. Fused
 * and unfused multiply-adds differ by an ulp at each step, and sums that cancel keep the error of
 * their terms. docs/capture.md has the measurements.
 */
static const double default_shares[DTYPE_COUNT] = {
    [DTYPE_F16] = 4e-3, [DTYPE_BF16] = 3e-2, [DTYPE_F32] = 1e-4, [DTYPE_F64] = 1e-10};

struct listing {
    struct capture *leader;
    struct regions regions;
    struct pages *pages;
    bool judges_launches;
    uint64_t only_launch, download_count;
    struct region *region; /* The one whose fields are being added. */
    bool *is_used;         /* For each of the user's element types, and then each of any_order. */
    struct error *error;
};

enum status capture_check_element_type(const char *setting, struct error *error)
{
    const char *equals = strrchr(setting, '=');
    struct element element;

    if (!equals || equals == setting)
        return TROUBLE(error, "expected KERNEL/ARGUMENT=TYPE, found \"%s\"", setting);
    return element_parse(equals + 1, &element, error);
}

/* Later settings win. */
static enum status apply_options(struct listing *listing, struct slice *slice)
{
    const struct capture_options *options = &listing->leader->options;
    struct arena *arena = &listing->leader->slices;
    bool *is_used = listing->is_used;

    for (size_t i = 0; i < options->element_types.count; i++, is_used++) {
        const char *setting = options->element_types.items[i], *equals = strrchr(setting, '=');
        char *pattern = strndup(setting, (size_t)(equals - setting));
        bool matches = pattern && pattern_matches(pattern, slice->place.label);
        struct element *given = matches ? arena_alloc(arena, sizeof *given) : NULL;
        bool is_out_of_memory = !pattern || (matches && !given);

        free(pattern);
        if (is_out_of_memory)
            return NO_MEMORY(listing->error);
        if (given) {
            TRY(element_parse(equals + 1, given, listing->error));
            slice->element = given;
            *is_used = true;
        }
    }
    for (size_t i = 0; i < options->any_order.count; i++, is_used++)
        if (pattern_matches(options->any_order.items[i], slice->place.label))
            slice->in_any_order = *is_used = true;
    if (slice->in_any_order && slice->element->is_unknown)
        return TROUBLE(listing->error,
                       "\"%s\" can be in any order only once its type is known; give it with "
                       "--element-type",
                       slice->place.label);
    return STATUS_OK;
}

/* Memory has no shape, but pitched rows give one, and so does a grid with a thread for each
 * element. */
static uint64_t row_length(const struct recording *recording, const struct slice *slice)
{
    const struct capture_shape *shape = slice->place.shape;
    uint64_t row_size = buffer_numbered(recording, slice->buffer)->row_size, threads = 1;

    if (row_size && row_size % slice->element->size == 0 && slice->start == 0)
        return row_size / slice->element->size;
    for (int axis = 0; shape && axis < 3; axis++)
        threads *= shape->grid[axis] * max_u64(shape->block[axis], 1);
    return shape && threads == slice->element_count ? shape->grid[0] * max_u64(shape->block[0], 1)
                                                    : 0;
}

static void set_shape(const struct recording *recording, const struct slice *slice, uint64_t *dims,
                      struct field *field)
{
    uint64_t count = slice->in_any_order ? slice->judged_elements : slice->element_count;
    uint64_t row = slice->in_any_order ? 0 : row_length(recording, slice);
    int rank = 0;

    if (row > 1 && row < count && count % row == 0) {
        dims[rank++] = count / row;
        dims[rank++] = row;
    } else if (count > 1 || slice->member->rank == 0) {
        dims[rank++] = count;
    }
    for (int axis = 0; axis < slice->member->rank; axis++)
        dims[rank++] = slice->member->dims[axis];
    shape_init(&field->shape, rank, dims);
}

/* A copy has no launch of its own, but the program's language still tells the warp size. */
static struct launch launch_of(const struct recording *recording, const struct slice *slice)
{
    const struct capture_shape *shape = slice->place.shape;
    bool is_cuda = recording->codes.count > 0 && recording->codes.items[0].language == CAPTURE_PTX;
    struct launch launch = {.warp = is_cuda ? WARP : 0};

    if (shape && !slice->in_any_order) {
        memcpy(launch.grid, shape->grid, sizeof launch.grid);
        memcpy(launch.block, shape->block, sizeof launch.block);
    }
    return launch;
}

static enum status add_field(struct listing *listing, const struct slice *member, const char *when)
{
    struct capture *leader = listing->leader;
    struct slice slice = *member;
    struct field field = {.type = slice.member->type, .flat = true};
    uint64_t dims[2 + MAX_MEMBER_RANK];
    double share = default_shares[field.type], typical = 0;

    TRY(values_count(leader, &slice, listing->pages, &field.judged_count, listing->error));
    if (field.judged_count == 0)
        return STATUS_OK;
    if (share > 0)
        TRY(values_typical(leader, &slice, listing->pages, &typical, listing->error));
    slice.rule.tolerance = (struct tolerance){.abs = share * typical, .rel = share};
    /* Values that their launches have passed must not fail for being copied. */
    if (share > 0 && slice.place.work == WORK_DOWNLOAD)
        slice.rule.tolerance.abs = fmax(share * typical, listing->region->widest_bound);
    else
        listing->region->widest_bound = fmax(share * typical, listing->region->widest_bound);
    slice.place.member = slice.member->name;
    slice.place.is_untyped = field.exact = slice.element->is_unknown;

    struct slice *kept = arena_copy(&leader->slices, &slice, sizeof slice);
    field.name = arena_printf(&leader->slices, "%s%s%s/%s", slice.place.label,
                              slice.member->name[0] ? "." : "", slice.member->name, when);
    if (!kept || !field.name)
        return NO_MEMORY(listing->error);
    field.detail = kept;
    field.rule = share > 0 ? &kept->rule : NULL;
    kept->launch = launch_of(&leader->recording, kept);
    field.launch = &kept->launch;
    set_shape(&leader->recording, kept, dims, &field);
    if (slice.in_any_order)
        field.judged_count = 0;
    for (struct capture *capture = leader; capture; capture = capture->next)
        if (slice.time / PHASE_COUNT < capture->shared_steps)
            TRY(source_add_field(&capture->base.source, &field, listing->error));
    return STATUS_OK;
}

/* Bytes that are left over at either end of the elements are judged too, as bytes. */
static enum status add_bytes(struct listing *listing, struct slice slice, uint64_t start,
                             uint64_t end, const char *when)
{
    if (start == end)
        return STATUS_OK;
    slice.start = start;
    slice.element_count = end - start;
    slice.element = &unknown_bytes;
    slice.member = unknown_bytes.members;
    slice.in_any_order = false;
    when = arena_printf(&listing->leader->slices, "%s, from byte %" PRIu64, when, start);
    return when ? add_field(listing, &slice, when) : NO_MEMORY(listing->error);
}

/* The elements lie in step with `slice.start`, which is where a pointer pointed. */
static enum status add_region(struct listing *listing, struct slice slice, uint64_t start,
                              uint64_t end, const char *when)
{
    TRY(apply_options(listing, &slice));
    for (size_t i = 0; i < slice.element->member_count; i++)
        if (slice.start % dtypes[slice.element->members[i].type].size != 0)
            return add_bytes(listing, slice, start, end, when);

    uint64_t size = slice.element->size;
    slice.start = start + (slice.start - start) % size;
    slice.element_count = (end - slice.start) / size;
    TRY(add_bytes(listing, slice, start, slice.start, when));
    if (slice.in_any_order)
        TRY(order_count(listing->leader, &slice, listing->pages, listing->error));
    for (size_t i = 0; i < slice.element->member_count; i++) {
        slice.member = &slice.element->members[i];
        TRY(add_field(listing, &slice, when));
    }
    return add_bytes(listing, slice, slice.start + slice.element_count * size, end, when);
}

static enum status name_region(struct listing *listing, const struct step *launch,
                               const struct region *region, struct slice *slice)
{
    const struct recording *recording = &listing->leader->recording;
    const char *variable = buffer_numbered(recording, slice->buffer)->name;
    struct arena *arena = &listing->leader->slices;
    struct label label = launch || !region->writer.kernel ? region->given : region->writer;

    if (launch && region->given_at != launch->launch)
        label = (struct label){kernel_of(recording, launch)->name};
    if (!label.argument)
        label.argument =
            variable[0] ? variable : arena_printf(arena, "buffer %" PRIu32, slice->buffer);
    slice->place.kernel = label.kernel;
    slice->place.argument = label.argument;
    slice->place.label = label.kernel && label.argument
                             ? arena_printf(arena, "%s/%s", label.kernel, label.argument)
                             : label.argument;
    return slice->place.label ? STATUS_OK : NO_MEMORY(listing->error);
}

static enum status add_buffer(struct listing *listing, const struct step *launch,
                              struct slice slice, const char *when)
{
    const struct source *source = &listing->leader->base.source;
    uint64_t size = buffer_numbered(&listing->leader->recording, slice.buffer)->size;
    struct region_list *list;

    TRY(regions_of(&listing->regions, slice.buffer, launch, &list, listing->error));
    for (size_t i = 0; i < list->count; i++) {
        struct region *region = listing->region = &list->items[i];
        size_t field_count = source->field_count;
        char own_when[PLACE_SIZE] = "";

        append(own_when, sizeof own_when, i ? "%s, at byte %" PRIu64 : "%s", when, region->start);
        TRY(name_region(listing, launch, region, &slice));
        slice.start = region->start;
        slice.element = region->element;
        TRY(add_region(listing, slice, i ? region->start : 0,
                       i + 1 < list->count ? region[1].start : size, own_when));
        if (launch && source->field_count > field_count)
            region->writer = (struct label){slice.place.kernel, slice.place.argument};
    }
    return STATUS_OK;
}

/* Adds each buffer that any of the captures changed at this time. */
static enum status add_time(struct listing *listing, const struct step *launch, struct slice slice,
                            const char *when)
{
    for (struct moment at = {slice.time}; next_marked(listing->leader, &at);
         at.buffer++, at.page = 0) {
        slice.buffer = at.buffer;
        TRY(add_buffer(listing, launch, slice, when));
    }
    return STATUS_OK;
}

static enum status add_step(struct listing *listing, size_t position)
{
    const struct recording *recording = &listing->leader->recording;
    bool is_end = position == recording->steps.count;
    const struct step *step = is_end ? NULL : &recording->steps.items[position];
    struct slice slice = {
        .place = {WORK_UNSEEN, position ? recording->steps.items[position - 1].launch : 0},
        .time = position * PHASE_COUNT + PHASE_BEFORE};
    char when[PLACE_SIZE] = "";

    append(when, sizeof when, "unseen work %zu", position);
    if (listing->judges_launches && !listing->only_launch)
        TRY(add_time(listing, NULL, slice, when));
    if (is_end || (recording->is_in_step && position + 1 == recording->steps.count))
        return STATUS_OK;
    TRY(regions_step(&listing->regions, step, listing->error));
    slice.time = position * PHASE_COUNT + PHASE_DURING;
    when[0] = '\0';
    if (step->kind == RECORD_LAUNCH && listing->judges_launches &&
        (!listing->only_launch || listing->only_launch == step->launch)) {
        slice.place = (struct capture_place){WORK_LAUNCH, step->launch, .shape = step->shape};
        append(when, sizeof when, "launch %" PRIu64, step->launch);
        return add_time(listing, step, slice, when);
    }
    if (step->kind != RECORD_DOWNLOAD || listing->only_launch)
        return STATUS_OK;
    slice.place.work = WORK_DOWNLOAD;
    slice.place.copy = ++listing->download_count;
    append(when, sizeof when, "copy %" PRIu64, slice.place.copy);
    return add_time(listing, NULL, slice, when);
}

/* With the launches left out, a setting may rightly find nothing. */
static enum status check_options_used(const struct listing *listing)
{
    const struct capture *leader = listing->leader;
    const struct strings *lists[] = {&leader->options.element_types, &leader->options.any_order};
    const bool *is_used = listing->is_used;

    if (!leader->is_golden || leader->next || leader->options.may_be_unused ||
        !leader->recording.has_end)
        return STATUS_OK;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (!*is_used++)
                return TROUBLE(listing->error,
                               "\"%s\" matches no KERNEL/ARGUMENT that changes in %s; `simverify "
                               "inspect` lists them",
                               lists[list]->items[i], leader->base.source.path);
    return STATUS_OK;
}

enum status fields_list(struct capture *leader, struct error *error)
{
    const struct capture_options *options = &leader->options;
    struct listing listing = {
        leader,
        {&leader->recording, &leader->slices},
        pages_new(),
        true,
        .is_used =
            calloc(options->element_types.count + options->any_order.count + 1, sizeof(bool)),
        .error = error,
    };
    enum status status = listing.pages && listing.is_used ? STATUS_OK : NO_MEMORY(error);

    arena_clear(&leader->slices);
    for (struct capture *capture = leader; capture; capture = capture->next) {
        capture->base.source.field_count = 0;
        capture->sorted_slice = NULL;
        listing.judges_launches &= capture->recording.mode != CAPTURE_RESULTS_ONLY;
        listing.only_launch = max_u64(listing.only_launch, capture->recording.only_launch);
    }
    for (size_t i = 0; status == STATUS_OK && i <= leader->recording.steps.count; i++)
        status = add_step(&listing, i);
    if (status == STATUS_OK)
        status = check_options_used(&listing);
    regions_clear(&listing.regions);
    pages_free(listing.pages);
    free(listing.is_used);
    return status;
}
