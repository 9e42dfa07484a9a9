/* Patterns in where the wrong values are, whatever they are. */
#include <inttypes.h>
#include <string.h>

#include "compare/diagnosis/patterns.h"

/* Evidence is -ln of the probability that chance places the wrong values so well. */
enum {
    MIN_EVIDENCE = 11, /* Chosen: chance reaches this less than once in 50,000 times. */
    MIN_LANE_EVIDENCE = MIN_EVIDENCE - 1, /* Chosen: only two periods are tried for lanes. */
    MIN_ENDS_EVIDENCE = MIN_EVIDENCE / 2, /* Chosen: a flat array's border is only two values. */
    MIN_BLOCK_ELEMENTS = 4,               /* Chosen: 2 by 2 is the smallest box. */
    MAX_BORDER_DEPTH = 8,                 /* Chosen: the halo of a stencil of order 16. */
    WAVEFRONT = 64,                       /* AMD's warp size. */
    MAX_PERIOD = 1024,                    /* The most threads in a CUDA block. */
    MAX_WARP_PERIOD = 256, /* Chosen: longer tiles are powers of two, shorter ones whole warps. */
    LISTED_LINES = 6
};

/* Chosen: a block or a border that is nearly the whole field says nothing about where. */
static const double MAX_BLOCK_SHARE = 0.98, MAX_BORDER_SHARE = 0.9;
/* Chosen: a deep border must be this full, or a few strays near the edge would make one. */
static const double MIN_DEEP_BORDER_FILL = 0.125;
/* Chosen: a position is marked if it is this far from the emptiest one to the fullest. */
static const double MARK_LEVEL = 0.4;
/* Chosen: a bad lane is wrong in most warps, and a tile edge in most tiles, if not in all. */
static const double MIN_LANE_FILL = 0.6, MIN_LINE_FILL = 0.7;
/* Chosen: emptier lines also do in two dimensions, if they add up to about four whole ones. */
static const double MIN_SPARSE_LINE_FILL = 0.25, MIN_SPARSE_LINES = 3.5;

/* Which positions, modulo a period, hold the wrong values. */
struct stripes {
    uint64_t period; /* 0 if there is none. */
    bool marked[MAX_PERIOD];
    unsigned marked_count;
    size_t hits;
    double evidence;    /* Less the evidence that choosing the positions gives for free. */
    double fullest;     /* The largest share of a position's elements that is wrong. */
    struct extent span; /* Of the hits. */
};

/* An axis, or one of these. */
enum {
    ALONG_ELEMENTS = AXES,
    ALONG_THREADS
};

/* The evidence if `hits` of `count` random places lie in a part of this size. */
static double evidence_of(size_t hits, size_t count, double part)
{
    double share = (double)hits / (double)count, evidence = share * log(share / part);

    if (share <= part)
        return 0;
    if (hits < count)
        evidence += (1 - share) * log((1 - share) / (1 - part));
    return (double)count * evidence;
}

static bool fills(const struct clues *clues, uint64_t size)
{
    double count = (double)clues->grid.count;

    /* Errors all over the field fill it too, but that says nothing about them. */
    return clues->wrong_elements >= MIN_BLOCK_ELEMENTS &&
           2 * clues->wrong_elements > (double)size &&
           clues->wrong_elements * log(count / (double)size) >= MIN_EVIDENCE &&
           (double)size <= MAX_BLOCK_SHARE * count;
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
        if (depth > 1 &&
            (2 * depth * outermost < finding->tried ||
             clues->wrong_elements < MIN_DEEP_BORDER_FILL * part * (double)clues->grid.count))
            return false;
        return finding->tried > 1 && part < MAX_BORDER_SHARE &&
               evidence_of(finding->fitting, finding->tried, part) >=
                   (clues->grid.rank == 1 ? MIN_ENDS_EVIDENCE : MIN_EVIDENCE);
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

static void fit_stripes(const struct clues *clues, int along, uint64_t period,
                        struct stripes *stripes)
{
    uint64_t length = along < AXES             ? clues->grid.dims[along]
                      : along == ALONG_THREADS ? clues->thread_block->count
                                               : clues->grid.count;
    double weight = clues->wrong_elements / (double)clues->wrong.count / (double)clues->grid.count;
    double sizes[MAX_PERIOD], shares[MAX_PERIOD], emptiest = INFINITY, part = 0;
    size_t counts[MAX_PERIOD] = {0};
    uint64_t used = min_u64(period, length);

    *stripes = (struct stripes){.period = period, .span = NO_EXTENT};
    samples_foreach (sample, clues->wrong)
        counts[position_of(clues, sample, along) % period]++;
    for (uint64_t at = 0; at < used; at++) {
        uint64_t lines = (length - at + period - 1) / period;

        sizes[at] = (double)lines / (double)length;
        shares[at] = (double)counts[at] * weight / sizes[at];
        stripes->fullest = fmax(stripes->fullest, shares[at]);
        emptiest = fmin(emptiest, shares[at]);
    }
    for (uint64_t at = 0; at < used; at++) {
        stripes->marked[at] = shares[at] > emptiest + MARK_LEVEL * (stripes->fullest - emptiest);
        if (stripes->marked[at]) {
            stripes->marked_count++;
            stripes->hits += counts[at];
            part += sizes[at];
        }
    }
    stripes->evidence = evidence_of(stripes->hits, clues->wrong.count, part) -
                        (double)min_u64(stripes->marked_count, period - stripes->marked_count) *
                            log((double)period);
    samples_foreach (sample, clues->wrong) {
        uint64_t position = stripes->evidence > 0 ? position_of(clues, sample, along) : 0;

        if (stripes->evidence > 0 && stripes->marked[position % period])
            extent_add(&stripes->span, position, position);
    }
}

static bool has_whole_row(const struct clues *clues, const struct stripes *stripes, int along)
{
    uint64_t width = clues->grid.dims[COLUMN], last_row = UINT64_MAX;
    size_t side_by_side = 0;

    if (clues->grid.rank == 1)
        return false;
    for (uint64_t row = 0; along == ALONG_ELEMENTS && row < WAVEFRONT; row++) {
        uint64_t column = 0;

        while (column < width && stripes->marked[(row * width + column) % stripes->period])
            column++;
        if (column == width)
            return true;
    }
    samples_foreach (sample, clues->wrong) {
        uint64_t row = sample->at[LAYER] * clues->grid.dims[ROW] + sample->at[ROW];

        if (!stripes->marked[position_of(clues, sample, along) % stripes->period]) {
            side_by_side += row == last_row;
            last_row = row;
        }
    }
    return 2 * side_by_side > clues->wrong.count - stripes->hits;
}

static void say_lanes(const struct stripes *stripes, struct finding *finding)
{
    const char *joint = " ";

    SAY(finding, "in lane%s", PLURAL(stripes->marked_count));
    for (uint64_t lane = 0; lane < stripes->period; lane++) {
        uint64_t first = lane;

        if (!stripes->marked[lane])
            continue;
        while (lane + 1 < stripes->period && stripes->marked[lane + 1])
            lane++;
        SAY(finding, "%s%" PRIu64, joint, first);
        if (lane > first)
            SAY(finding, " to %" PRIu64, lane);
        joint = ", ";
    }
    SAY(finding, " of each %s", stripes->period == WARP ? "warp" : "wavefront of 64");
}

static bool fits_lanes(const struct clues *clues, int along, struct finding *finding)
{
    struct stripes warp, wavefront;

    fit_stripes(clues, along, WARP, &warp);
    fit_stripes(clues, along, WAVEFRONT, &wavefront);

    const struct stripes *stripes = wavefront.evidence > warp.evidence ? &wavefront : &warp;
    finding->fitting = stripes->hits;
    if (!nearly_all(finding) || stripes->evidence < MIN_LANE_EVIDENCE ||
        stripes->fullest < MIN_LANE_FILL || extent_length(clues->range) <= 2 * stripes->period ||
        has_whole_row(clues, stripes, along))
        return false;
    say_lanes(stripes, finding);
    return true;
}

bool find_lane(struct clues *clues, struct finding *finding)
{
    return fits_lanes(clues, ALONG_ELEMENTS, finding) ||
           (clues->thread_block && fits_lanes(clues, ALONG_THREADS, finding));
}

/* Any two lines are some distance apart. A period needs a third line, or to be a power of two. */
static bool repeats(const struct grid *grid, int axis, const struct stripes *stripes)
{
    uint64_t period = stripes->period, needed = period & (period - 1) ? 2 * period : period;
    double lines = stripes->fullest * (double)grid->dims[axis] / (double)period;

    return extent_length(stripes->span) > needed &&
           (stripes->fullest >= MIN_LINE_FILL ||
            (grid->rank > 1 && stripes->fullest >= MIN_SPARSE_LINE_FILL &&
             lines >= MIN_SPARSE_LINES));
}

static void try_period(const struct clues *clues, int axis, uint64_t period, bool must_repeat,
                       struct stripes *best)
{
    struct stripes stripes;

    fit_stripes(clues, axis, period, &stripes);
    if (stripes.evidence > fmax(best->evidence, must_repeat ? MIN_EVIDENCE : 0) &&
        2 * (uint64_t)stripes.marked_count <= period &&
        (must_repeat ? repeats(&clues->grid, axis, &stripes) : stripes.fullest >= MIN_LINE_FILL))
        *best = stripes;
}

static void say_lines(const struct clues *clues, int axis, const struct stripes *stripes,
                      struct finding *finding)
{
    /* The array's own edge has no tile beyond it, and is often right. */
    uint64_t line =
        max_u64(stripes->span.low, stripes->marked[0] && stripes->marked[stripes->period - 1]);

    SAY(finding, "%s %ss", finding->text[0] ? ", and" : "on", grid_axis_name(&clues->grid, axis));
    for (unsigned listed = 0;
         line <= stripes->span.high && listed < min_u64(LISTED_LINES, 2 + stripes->marked_count);
         line++)
        if (stripes->marked[line % stripes->period])
            SAY(finding, "%s %" PRIu64, listed++ ? "," : "", line);
    SAY(finding, "%s", line <= stripes->span.high ? " and so on" : "");
}

static void say_tiles(const struct clues *clues, const struct stripes by_axis[AXES],
                      struct finding *finding)
{
    bool at_edges = true;
    const char *joint = "";

    for (int axis = 0; axis < AXES; axis++) {
        const struct stripes *stripes = &by_axis[axis];

        if (stripes->period) {
            say_lines(clues, axis, stripes, finding);
            at_edges &= stripes->marked[0] || stripes->marked[stripes->period - 1];
        }
    }
    SAY(finding, ": %s tiles of ", at_edges ? "the edges of" : "the same places in");
    for (int axis = 0; axis < AXES; axis++) {
        if (by_axis[axis].period) {
            SAY(finding, "%s%" PRIu64, joint, by_axis[axis].period);
            joint = " by ";
        }
    }
}

bool find_tile_edge(struct clues *clues, struct finding *finding)
{
    struct stripes by_axis[AXES] = {{0}};

    for (int axis = 0; axis < AXES; axis++)
        for (uint64_t period = 2; period <= MAX_PERIOD && period < clues->grid.dims[axis];
             period += period < WAVEFRONT         ? 1
                       : period < MAX_WARP_PERIOD ? WARP
                                                  : period)
            try_period(clues, axis, period, true, &by_axis[axis]);
    /* An axis too short to show the period may have the same as another. */
    for (int axis = 0; axis < AXES; axis++)
        for (int other = 0; other < AXES; other++)
            if (other != axis && by_axis[other].period && clues->grid.dims[axis] > 1 &&
                clues->grid.dims[axis] < 4 * by_axis[other].period)
                try_period(clues, axis, by_axis[other].period, false, &by_axis[axis]);

    finding->fitting = 0;
    samples_foreach (sample, clues->wrong) {
        bool on_line = false;

        for (int axis = 0; axis < AXES; axis++)
            on_line |= by_axis[axis].period &&
                       by_axis[axis].marked[sample->at[axis] % by_axis[axis].period];
        finding->fitting += on_line;
    }
    say_tiles(clues, by_axis, finding);
    return nearly_all(finding);
}
