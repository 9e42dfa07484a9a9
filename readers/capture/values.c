#include "readers/capture/values.h"

#include <math.h>
#include <stdlib.h>

#include "compare/model/value.h"

enum {
    SAMPLED_PAGES = 16,
    SAMPLES_PER_PAGE = 256,
    MARKER_RATIO = 100,
};

struct pages {
    struct unpacker *unpacker;
    /* What is loaded. */
    const struct capture *capture;
    struct moment moment;
    bool has_contents, is_marked;
    _Alignas(uint64_t) uint8_t marks[CAPTURE_PAGE_SIZE], contents[CAPTURE_PAGE_SIZE],
        leaders[CAPTURE_PAGE_SIZE];
};

/* Values of one member that lie side by side in one page. */
struct run {
    uint64_t page;
    size_t offset, count;
};

struct pages *pages_new(void)
{
    struct pages *pages = malloc(sizeof *pages);

    if (pages && (pages->unpacker = unpacker_new())) {
        pages->capture = NULL;
        return pages;
    }
    free(pages);
    return NULL;
}

void pages_free(void *pages)
{
    if (pages)
        unpacker_free(((struct pages *)pages)->unpacker);
    free(pages);
}

static bool shares(const struct capture *capture, uint64_t time)
{
    return time / PHASE_COUNT < capture->shared_steps;
}

bool next_marked(const struct capture *leader, struct moment *at)
{
    const struct page_record *first = NULL;

    for (const struct capture *capture = leader; capture; capture = capture->next) {
        const struct page_records *marks = &capture->recording.marks;
        size_t found = recording_find_mark(&capture->recording, at->time, at->buffer, at->page);
        const struct page_record *mark = found < marks->count ? &marks->items[found] : NULL;

        if (mark && mark->time == at->time && shares(capture, at->time) &&
            (!first || mark->buffer < first->buffer ||
             (mark->buffer == first->buffer && mark->offset < first->offset)))
            first = mark;
    }
    if (first)
        *at = (struct moment){at->time, page_of(first), first->buffer};
    return first != NULL;
}

/* Whether the two words point to the same byte of the same buffer, or just past its end. */
static bool is_same_pointer(const struct capture *capture, uint64_t own, uint64_t leaders,
                            size_t step)
{
    const struct recording *recording = &capture->recording;

    for (size_t i = 0; i < recording->buffers.count; i++) {
        const struct buffer *buffer = &recording->buffers.items[i];

        if (buffer->allocated_at >= step)
            break;
        if (buffer->address && own - buffer->address <= buffer->size &&
            leaders - capture->leader->recording.buffers.items[i].address == own - buffer->address)
            return true;
    }
    return false;
}

/* Stored pointers that mean the same as the leader's read as the leader's. */
static enum status relocate(struct capture *capture, struct pages *pages, struct error *error)
{
    size_t size = page_size(&capture->recording, pages->moment);
    bool has_leaders = false;

    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t own, leaders;

        memcpy(&own, pages->contents + at, sizeof own);
        if (own < capture->lowest_address || own > capture->highest_address)
            continue;
        if (!has_leaders)
            TRY(replay_contents(&capture->leader->replay, pages->moment, pages->unpacker,
                                pages->leaders, error));
        has_leaders = true;
        memcpy(&leaders, pages->leaders + at, sizeof leaders);
        if (own != leaders &&
            is_same_pointer(capture, own, leaders, pages->moment.time / PHASE_COUNT))
            memcpy(pages->contents + at, &leaders, sizeof leaders);
    }
    return STATUS_OK;
}

static enum status load_marks(const struct capture *capture, struct moment moment,
                              struct pages *pages, struct error *error)
{
    struct moment next = moment;

    if (pages->capture == capture && pages->moment.time == moment.time &&
        pages->moment.buffer == moment.buffer && pages->moment.page == moment.page)
        return STATUS_OK;
    pages->capture = NULL;
    pages->moment = moment;
    pages->has_contents = false;
    pages->is_marked = next_marked(capture->leader, &next) && next.buffer == moment.buffer &&
                       next.page == moment.page;
    if (pages->is_marked)
        memset(pages->marks, 0, page_size(&capture->recording, moment));
    for (const struct capture *other = capture->leader; pages->is_marked && other;
         other = other->next)
        if (shares(other, moment.time))
            TRY(replay_marks(&other->recording, moment, pages->unpacker, pages->marks, error));
    pages->capture = capture;
    return STATUS_OK;
}

static enum status load(struct capture *capture, const struct slice *slice, uint64_t page,
                        struct pages *pages, struct error *error)
{
    TRY(load_marks(capture, (struct moment){slice->time, page, slice->buffer}, pages, error));
    if (pages->has_contents || !pages->is_marked)
        return STATUS_OK;
    TRY(replay_contents(&capture->replay, pages->moment, pages->unpacker, pages->contents, error));
    if (capture->is_shifted)
        TRY(relocate(capture, pages, error));
    pages->has_contents = true;
    return STATUS_OK;
}

static uint64_t value_count(const struct slice *slice)
{
    return slice->element_count * slice->member->count;
}

/* Values are aligned to their size, so none crosses the end of a page. */
static struct run run_at(const struct slice *slice, uint64_t index, uint64_t limit)
{
    const struct member *member = slice->member;
    uint64_t size = dtypes[member->type].size, within = index % member->count;
    uint64_t byte = slice->start + index / member->count * slice->element->size + member->offset +
                    within * size;

    if (member->count * size != slice->element->size)
        limit = min_u64(limit, member->count - within);
    return (struct run){byte / CAPTURE_PAGE_SIZE, byte % CAPTURE_PAGE_SIZE,
                        min_u64(limit, (CAPTURE_PAGE_SIZE - byte % CAPTURE_PAGE_SIZE) / size)};
}

/* The first value that lies in the page or after it. */
static uint64_t first_in_page(const struct slice *slice, uint64_t page)
{
    const struct member *member = slice->member;
    uint64_t first_byte = slice->start + member->offset;
    uint64_t distance = max_u64(page * CAPTURE_PAGE_SIZE, first_byte) - first_byte;
    uint64_t within = distance % slice->element->size / dtypes[member->type].size;

    return min_u64(distance / slice->element->size * member->count + min_u64(within, member->count),
                   value_count(slice));
}

/* Copies the marked values to `to` and clears the others, unless it is NULL. Returns their number.
 */
#define DEFINE_SELECT(name, word)                                                                  \
    static size_t name(const struct pages *pages, struct run run, void *to)                        \
    {                                                                                              \
        typedef __typeof__(word) __attribute__((may_alias)) value;                                 \
        const value *marks = (const value *)(pages->marks + run.offset);                           \
        const value *contents = (const value *)(pages->contents + run.offset);                     \
        uint32_t count = 0;                                                                        \
                                                                                                   \
        _Pragma("omp simd reduction(+ : count)") for (size_t i = 0; i < run.count; i++) count +=   \
            marks[i] != 0;                                                                         \
        if (to) {                                                                                  \
            _Pragma("omp simd") for (size_t i = 0; i < run.count; i++)((value *)to)[i] =           \
                contents[i] & (word)(0 - (word)(marks[i] != 0));                                   \
        }                                                                                          \
        return count;                                                                              \
    }

DEFINE_SELECT(select_8, uint8_t)
DEFINE_SELECT(select_16, uint16_t)
DEFINE_SELECT(select_32, uint32_t)
DEFINE_SELECT(select_64, uint64_t)

static size_t select_marked(const struct pages *pages, size_t size, struct run run, void *to)
{
    if (!pages->is_marked) {
        if (to)
            memset(to, 0, run.count * size);
        return 0;
    }
    return (size == 1   ? select_8
            : size == 2 ? select_16
            : size == 4 ? select_32
                        : select_64)(pages, run, to);
}

static bool next_page(const struct capture *capture, const struct slice *slice, struct moment *at)
{
    return next_marked(capture->leader, at) && at->buffer == slice->buffer &&
           at->page * CAPTURE_PAGE_SIZE <
               slice->start + slice->element_count * slice->element->size;
}

static struct moment start_of(const struct slice *slice)
{
    return (struct moment){slice->time, slice->start / CAPTURE_PAGE_SIZE, slice->buffer};
}

static enum status read_element(struct capture *capture, const struct slice *slice, uint64_t index,
                                struct pages *pages, uint8_t *element, bool *is_marked,
                                struct error *error)
{
    struct slice part = *slice;

    *is_marked = false;
    for (size_t i = 0; i < slice->element->member_count; i++) {
        const struct member *member = part.member = &slice->element->members[i];
        size_t size = dtypes[member->type].size;
        struct run run;

        for (uint64_t done = 0; done < member->count; done += run.count) {
            run = run_at(&part, index * member->count + done, member->count - done);
            TRY(load(capture, slice, run.page, pages, error));
            if (!pages->has_contents)
                TRY(replay_contents(&capture->replay, pages->moment, pages->unpacker,
                                    pages->contents, error));
            pages->has_contents = true;
            *is_marked |= select_marked(pages, size, run, NULL) > 0;
            memcpy(element + member->offset + done * size, pages->contents + run.offset,
                   run.count * size);
        }
    }
    return STATUS_OK;
}

enum status values_each_element(struct capture *capture, const struct slice *slice,
                                struct pages *pages, element_visitor *visit, void *context,
                                struct error *error)
{
    uint64_t size = slice->element->size, index = 0;
    uint8_t *element = calloc(size, 1);
    enum status status = element ? STATUS_OK : NO_MEMORY(error);

    for (struct moment at = start_of(slice); status == STATUS_OK && next_page(capture, slice, &at);
         at.page++) {
        uint64_t first_byte = at.page * CAPTURE_PAGE_SIZE;

        index = max_u64(index, (max_u64(first_byte, slice->start) - slice->start) / size);
        for (; status == STATUS_OK && index < slice->element_count &&
               slice->start + index * size < first_byte + CAPTURE_PAGE_SIZE;
             index++) {
            bool is_marked;

            status = read_element(capture, slice, index, pages, element, &is_marked, error);
            if (status == STATUS_OK && is_marked)
                visit(context, element);
        }
    }
    free(element);
    return status;
}

enum status values_count(struct capture *leader, const struct slice *slice, struct pages *pages,
                         uint64_t *count, struct error *error)
{
    *count = 0;
    for (struct moment at = start_of(slice); next_page(leader, slice, &at); at.page++) {
        uint64_t end = first_in_page(slice, at.page + 1);
        struct run run;

        TRY(load_marks(leader, at, pages, error));
        for (uint64_t index = first_in_page(slice, at.page); index < end; index += run.count) {
            run = run_at(slice, index, end - index);
            *count += select_marked(pages, dtypes[slice->member->type].size, run, NULL);
        }
    }
    return STATUS_OK;
}

/* Adds some of the page's magnitudes that are marked, finite and not 0, evenly spaced. */
static void sample_page(const struct slice *slice, const struct pages *pages, double *samples,
                        size_t *count)
{
    enum dtype type = slice->member->type;
    uint64_t first = first_in_page(slice, pages->moment.page);
    uint64_t end = first_in_page(slice, pages->moment.page + 1);
    uint64_t spacing = ((end - first) / SAMPLES_PER_PAGE + 1) | 1; /* Odd, to visit all columns. */

    for (uint64_t index = first; index < end; index++) {
        struct run run = run_at(slice, index, 1);

        if (!select_marked(pages, dtypes[type].size, run, NULL))
            continue;

        double magnitude = fabs((double)value_load(type, pages->contents + run.offset));
        if (magnitude > 0 && isfinite(magnitude)) {
            samples[(*count)++] = magnitude;
            index += spacing - 1;
        }
    }
}

static int by_size(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* The peak would not do: one "infinite" distance of 1e30 would excuse every other value. */
static double median_without_marker(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, by_size);

    /* A marker stands far above all other values, and is repeated or large. */
    size_t below = count;
    while (below > 0 && samples[below - 1] == samples[count - 1])
        below--;
    if (below > 0 && samples[count - 1] > MARKER_RATIO * samples[below - 1] &&
        (count - below > 1 || samples[count - 1] >= UINT16_MAX))
        count = below;
    return count && below ? samples[count / 2] : 0;
}

enum status values_typical(struct capture *leader, const struct slice *slice, struct pages *pages,
                           double *typical, struct error *error)
{
    const struct recording *recording = &leader->recording;
    uint64_t last_byte = slice->start + slice->element_count * slice->element->size - 1;
    size_t first = recording_find_mark(recording, slice->time, slice->buffer, start_of(slice).page);
    size_t end = recording_find_mark(recording, slice->time, slice->buffer,
                                     last_byte / CAPTURE_PAGE_SIZE + 1);
    double samples[SAMPLED_PAGES * SAMPLES_PER_PAGE];
    size_t count = 0;

    /* Only the leader's own marks count, so that the bound does not depend on the output. */
    pages->capture = NULL;
    pages->is_marked = true;
    for (size_t at = first; at < end; at += (end - first) / SAMPLED_PAGES + 1) {
        pages->moment =
            (struct moment){slice->time, page_of(&recording->marks.items[at]), slice->buffer};
        memset(pages->marks, 0, page_size(recording, pages->moment));
        TRY(replay_marks(recording, pages->moment, pages->unpacker, pages->marks, error));
        TRY(replay_contents(&leader->replay, pages->moment, pages->unpacker, pages->contents,
                            error));
        sample_page(slice, pages, samples, &count);
    }
    *typical = median_without_marker(samples, count);
    return STATUS_OK;
}

enum status values_read(struct capture *capture, const struct slice *slice, struct pages *pages,
                        uint64_t first, size_t count, void *values, struct error *error)
{
    size_t size = dtypes[slice->member->type].size;
    struct run run;

    for (size_t done = 0; done < count; done += run.count) {
        run = run_at(slice, first + done, count - done);
        TRY(load(capture, slice, run.page, pages, error));
        select_marked(pages, size, run, (char *)values + done * size);
    }
    return STATUS_OK;
}
