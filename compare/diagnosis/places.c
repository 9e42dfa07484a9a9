/* Patterns in where the wrong values are, whatever they are. */
#include <inttypes.h>
#include <string.h>

#include "compare/diagnosis/patterns.h"

enum {
    MIN_SURPRISE = 11, /* In nats: chance does this less than once in 50,000 times. */
    MAX_BORDER_DEPTH = 8,
    MIN_BATCH = 4,
    WAVEFRONT = 64,
    MAX_PERIOD = 1024,
    LISTED_LINES = 6
};

/* Which positions, modulo a period, hold the wrong values. */
struct comb {
    uint64_t period; /* 0 if there is none. */
    bool teeth[MAX_PERIOD];
    unsigned tooth_count;
    size_t hits;
    double surprise;    /* Less what choosing the teeth explains. */
    double fullest;     /* The largest share of a tooth's elements that is wrong. */
    struct extent span; /* Of the hits. */
};

/* An axis, or one of these. */
enum {
    ALONG_ELEMENTS = AXES,
    ALONG_THREADS
};

/* How unlikely it is that `hits` of `count` random places lie in a part of this size. */
static double surprise_of(size_t hits, size_t count, double part)
{
    double share = (double)hits / (double)count, surprise = share * log(share / part);

    if (share <= part)
        return 0;
    if (hits < count)
        surprise += (1 - share) * log((1 - share) / (1 - part));
    return (double)count * surprise;
}

static bool fills(const struct clues *clues, uint64_t size)
{
    double count = (double)clues->grid.count;

    /* Errors all over the field fill it too, but that says nothing about them. */
    return clues->wrong_elements >= MIN_BATCH && 2 * clues->wrong_elements > (double)size &&
           clues->wrong_elements * log(count / (double)size) >= MIN_SURPRISE &&
           (double)size <= 0.98 * count;
}

bool find_block(struct clues *clues, struct finding *finding)
{
    uint64_t length = extent_length(clues->range);

    if (clues->grid.rank > 1 && box_size(clues) <= length) {
        SAY(finding, "in one box: ");
        say_box(clues, finding);
        return fills(clues, box_size(clues));
    }
    SAY(finding, "in one range: elements %" PRIu64 " to %" PRIu64, clues->range.low,
        clues->range.high);
    return fills(clues, length);
}

/* Counts the samples within `depth` of a face. An axis that would be all border has no faces. */
static size_t count_in_border(const struct clues *clues, uint64_t depth, double *part,
                              size_t faces[AXES][2])
{
    const uint64_t *dims = clues->grid.dims;
    double inside = 1;
    size_t hits = 0;

    memset(faces, 0, AXES * sizeof *faces);
    for (int axis = 0; axis < AXES; axis++)
        if (dims[axis] > 2 * depth)
            inside *= 1 - 2 * (double)depth / (double)dims[axis];
    *part = 1 - inside;
    samples_foreach (sample, clues->wrong) {
        size_t *face = NULL, face_count = 0;

        for (int axis = 0; axis < AXES; axis++) {
            uint64_t at = sample->at[axis];

            if (dims[axis] > 2 * depth && (at < depth || at >= dims[axis] - depth)) {
                face = &faces[axis][at >= depth];
                face_count++;
            }
        }
        hits += face_count > 0;
        if (face_count == 1) /* A corner does not say which face it belongs to. */
            ++*face;
    }
    return hits;
}

static void say_faces(const struct clues *clues, uint64_t depth, size_t faces[AXES][2],
                      struct finding *finding)
{
    const char *joint = ":";

    SAY(finding, "on the array's border");
    if (depth > 1)
        SAY(finding, ", %" PRIu64 " deep", depth);
    for (int axis = 0; axis < AXES; axis++) {
        const char *which = !faces[axis][1] ? "first" : faces[axis][0] ? "first and last" : "last";

        if (faces[axis][0] || faces[axis][1]) {
            SAY(finding, "%s the %s %s%s", joint, which, grid_axis_name(&clues->grid, axis),
                PLURAL(depth));
            joint = ",";
        }
    }
}

bool find_border(struct clues *clues, struct finding *finding)
{
    struct finding block = *finding;
    bool is_block = find_block(clues, &block);
    size_t faces[AXES][2], outermost = 0;

    if (clues->grid.rank == 1 && extent_length(clues->range) < clues->grid.count)
        return false;
    /* A thick slab at one end is a block; a halo lines several faces. */
    for (uint64_t depth = 1; depth <= (is_block ? 1 : MAX_BORDER_DEPTH); depth++) {
        double part;

        finding->fitting = count_in_border(clues, depth, &part, faces);
        outermost = depth == 1 ? finding->fitting : outermost;
        if (!nearly_all(finding))
            continue;
        say_faces(clues, depth, faces, finding);
        if (depth > 1 && (2 * depth * outermost < finding->tried ||
                          8 * clues->wrong_elements < part * (double)clues->grid.count))
            return false;
        return finding->tried > 1 && part < 0.9 &&
               surprise_of(finding->fitting, finding->tried, part) >=
                   (clues->grid.rank == 1 ? MIN_SURPRISE / 2 : MIN_SURPRISE);
    }
    return false;
}

static uint64_t position_of(const struct clues *clues, const struct sample *sample, int along)
{
    if (along < AXES)
        return sample->at[along];

    uint64_t element = sample->index / clues->grid.parts;
    return along == ALONG_ELEMENTS ? element
                                   : grid_owner(&clues->grid, clues->thread_block, element).number;
}

static void comb_fit(const struct clues *clues, int along, uint64_t period, struct comb *comb)
{
    uint64_t length = along < AXES             ? clues->grid.dims[along]
                      : along == ALONG_THREADS ? clues->thread_block->count
                                               : clues->grid.count;
    double weight = clues->wrong_elements / (double)clues->wrong.count / (double)clues->grid.count;
    double sizes[MAX_PERIOD], shares[MAX_PERIOD], emptiest = INFINITY, part = 0;
    size_t counts[MAX_PERIOD] = {0};
    uint64_t used = min_u64(period, length);

    *comb = (struct comb){.period = period, .span = NO_EXTENT};
    samples_foreach (sample, clues->wrong)
        counts[position_of(clues, sample, along) % period]++;
    for (uint64_t at = 0; at < used; at++) {
        uint64_t lines = (length - at + period - 1) / period;

        sizes[at] = (double)lines / (double)length;
        shares[at] = (double)counts[at] * weight / sizes[at];
        comb->fullest = fmax(comb->fullest, shares[at]);
        emptiest = fmin(emptiest, shares[at]);
    }
    for (uint64_t at = 0; at < used; at++) {
        comb->teeth[at] = shares[at] > emptiest + 0.4 * (comb->fullest - emptiest);
        if (comb->teeth[at]) {
            comb->tooth_count++;
            comb->hits += counts[at];
            part += sizes[at];
        }
    }
    comb->surprise =
        surprise_of(comb->hits, clues->wrong.count, part) -
        (double)min_u64(comb->tooth_count, period - comb->tooth_count) * log((double)period);
    samples_foreach (sample, clues->wrong) {
        uint64_t position = comb->surprise > 0 ? position_of(clues, sample, along) : 0;

        if (comb->surprise > 0 && comb->teeth[position % period])
            extent_add(&comb->span, position, position);
    }
}

static bool has_whole_row(const struct clues *clues, const struct comb *comb, int along)
{
    uint64_t width = clues->grid.dims[COLUMN], last_row = UINT64_MAX;
    size_t side_by_side = 0;

    if (clues->grid.rank == 1)
        return false;
    for (uint64_t row = 0; along == ALONG_ELEMENTS && row < WAVEFRONT; row++) {
        uint64_t column = 0;

        while (column < width && comb->teeth[(row * width + column) % comb->period])
            column++;
        if (column == width)
            return true;
    }
    samples_foreach (sample, clues->wrong) {
        uint64_t row = sample->at[LAYER] * clues->grid.dims[ROW] + sample->at[ROW];

        if (!comb->teeth[position_of(clues, sample, along) % comb->period]) {
            side_by_side += row == last_row;
            last_row = row;
        }
    }
    return 2 * side_by_side > clues->wrong.count - comb->hits;
}

static void say_lanes(const struct comb *comb, struct finding *finding)
{
    const char *joint = " ";

    SAY(finding, "in lane%s", PLURAL(comb->tooth_count));
    for (uint64_t lane = 0; lane < comb->period; lane++) {
        uint64_t first = lane;

        if (!comb->teeth[lane])
            continue;
        while (lane + 1 < comb->period && comb->teeth[lane + 1])
            lane++;
        SAY(finding, "%s%" PRIu64, joint, first);
        if (lane > first)
            SAY(finding, " to %" PRIu64, lane);
        joint = ", ";
    }
    SAY(finding, " of each %s", comb->period == WARP ? "warp" : "wavefront of 64");
}

static bool fits_lanes(const struct clues *clues, int along, struct finding *finding)
{
    struct comb warp, wavefront;

    comb_fit(clues, along, WARP, &warp);
    comb_fit(clues, along, WAVEFRONT, &wavefront);

    const struct comb *comb = wavefront.surprise > warp.surprise ? &wavefront : &warp;
    finding->fitting = comb->hits;
    if (!nearly_all(finding) || comb->surprise < MIN_SURPRISE - 1 || comb->fullest < 0.6 ||
        extent_length(clues->range) <= 2 * comb->period || has_whole_row(clues, comb, along))
        return false;
    say_lanes(comb, finding);
    return true;
}

bool find_lane(struct clues *clues, struct finding *finding)
{
    return fits_lanes(clues, ALONG_ELEMENTS, finding) ||
           (clues->thread_block && fits_lanes(clues, ALONG_THREADS, finding));
}

/* Any two lines are some distance apart. A period needs a third, or to be a usual tile size. */
static bool repeats(const struct grid *grid, int axis, const struct comb *comb)
{
    uint64_t period = comb->period, needed = period & (period - 1) ? 2 * period : period;
    double lines = comb->fullest * (double)grid->dims[axis] / (double)period;

    return extent_length(comb->span) > needed &&
           (comb->fullest >= 0.7 || (grid->rank > 1 && comb->fullest >= 0.25 && lines >= 3.5));
}

static void try_period(const struct clues *clues, int axis, uint64_t period, bool must_repeat,
                       struct comb *best)
{
    struct comb comb;

    comb_fit(clues, axis, period, &comb);
    if (comb.surprise > fmax(best->surprise, must_repeat ? MIN_SURPRISE : 0) &&
        2 * (uint64_t)comb.tooth_count <= period &&
        (must_repeat ? repeats(&clues->grid, axis, &comb) : comb.fullest >= 0.7))
        *best = comb;
}

static void say_lines(const struct clues *clues, int axis, const struct comb *comb,
                      struct finding *finding)
{
    /* The array's own edge has no tile beyond it, and is often right. */
    uint64_t line = max_u64(comb->span.low, comb->teeth[0] && comb->teeth[comb->period - 1]);

    SAY(finding, "%s %ss", finding->text[0] ? ", and" : "on", grid_axis_name(&clues->grid, axis));
    for (unsigned listed = 0;
         line <= comb->span.high && listed < min_u64(LISTED_LINES, 2 + comb->tooth_count); line++)
        if (comb->teeth[line % comb->period])
            SAY(finding, "%s %" PRIu64, listed++ ? "," : "", line);
    SAY(finding, "%s", line <= comb->span.high ? " and so on" : "");
}

static void say_tiles(const struct clues *clues, const struct comb combs[AXES],
                      struct finding *finding)
{
    bool at_edges = true;
    const char *joint = "";

    for (int axis = 0; axis < AXES; axis++) {
        const struct comb *comb = &combs[axis];

        if (comb->period) {
            say_lines(clues, axis, comb, finding);
            at_edges &= comb->teeth[0] || comb->teeth[comb->period - 1];
        }
    }
    SAY(finding, ": %s tiles of ", at_edges ? "the edges of" : "the same places in");
    for (int axis = 0; axis < AXES; axis++) {
        if (combs[axis].period) {
            SAY(finding, "%s%" PRIu64, joint, combs[axis].period);
            joint = " by ";
        }
    }
}

bool find_tile_edge(struct clues *clues, struct finding *finding)
{
    struct comb combs[AXES] = {{0}};

    for (int axis = 0; axis < AXES; axis++)
        for (uint64_t period = 2; period <= MAX_PERIOD && period < clues->grid.dims[axis];
             period += period < WAVEFRONT ? 1
                       : period < 256     ? WARP
                                          : period)
            try_period(clues, axis, period, true, &combs[axis]);
    /* An axis too short to show the period may have the same as another. */
    for (int axis = 0; axis < AXES; axis++)
        for (int other = 0; other < AXES; other++)
            if (other != axis && combs[other].period && clues->grid.dims[axis] > 1 &&
                clues->grid.dims[axis] < 4 * combs[other].period)
                try_period(clues, axis, combs[other].period, false, &combs[axis]);

    finding->fitting = 0;
    samples_foreach (sample, clues->wrong) {
        bool on_line = false;

        for (int axis = 0; axis < AXES; axis++)
            on_line |=
                combs[axis].period && combs[axis].teeth[sample->at[axis] % combs[axis].period];
        finding->fitting += on_line;
    }
    say_tiles(clues, combs, finding);
    return nearly_all(finding);
}
