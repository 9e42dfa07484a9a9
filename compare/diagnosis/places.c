/* Patterns in where the wrong values are, whatever they are. */
#include <assert.h>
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
    MAX_PERIOD = 1024,                    /* The most threads in a CUDA block. */
    MAX_WARP_PERIOD = 256, /* Chosen: longer tiles are powers of two, shorter ones whole warps. */
    MAX_THREADS = 4,       /* Chosen: more wrong threads are better told as lines of a tile. */
    MIN_OWN_PERIODS = 4,   /* Chosen: an axis with fewer tiles may borrow another's period. */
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
    int along;
    bool marked[MAX_PERIOD];
    unsigned marked_count;
    size_t hits;
    double evidence;    /* Less the evidence that choosing the positions gives for free. */
    double fullest;     /* The largest share of a position's exposed elements that is wrong. */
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

typedef bool place_test(const struct clues *clues, const struct sample *sample, const void *place);

/*
 * The part of the field that a place takes up, counting only where the fault could show. A golden
 * that is 0 outside the place puts the wrong values there whatever went wrong.
 */
static double exposed_part(const struct clues *clues, double part, place_test *is_in,
                           const void *place)
{
    double exposed = 0, inside = 0;

    if (clues->exposed == 1)
        return part;
    samples_foreach (sample, clues->any) {
        exposed += is_exposed(clues, sample);
        inside += is_exposed(clues, sample) && is_in(clues, sample, place);
    }
    return fmax(part, inside / exposed);
}

static bool is_in_extents(const struct clues *clues, const struct sample *sample, const void *place)
{
    bool inside = extent_contains(clues->range, sample->index / clues->grid.parts);

    for (int axis = 0; place == clues->box && axis < AXES; axis++)
        inside &= extent_contains(clues->box[axis], sample->at[axis]);
    return inside;
}

/* `place` is the clues' box or range. */
static bool fills(const struct clues *clues, uint64_t size, const struct extent *place)
{
    double part =
        exposed_part(clues, (double)size / (double)clues->grid.count, is_in_extents, place);

    /* Errors all over the field fill it too, but that says nothing about them. */
    return clues->wrong_elements >= MIN_BLOCK_ELEMENTS &&
           2 * clues->wrong_elements > (double)size &&
           clues->wrong_elements * -log(part) >= MIN_EVIDENCE && part <= MAX_BLOCK_SHARE;
}

bool find_block(struct clues *clues, struct finding *finding)
{
    uint64_t length = extent_length(clues->range);

    if (clues->grid.rank > 1 && box_size(clues) <= length) {
        SAY(finding, "in one box: ");
        say_box(clues, finding);
        return fills(clues, box_size(clues), clues->box);
    }
    SAY(finding, "in one range: elements %" PRIu64 " to %" PRIu64, clues->range.low,
        clues->range.high);
    return fills(clues, length, &clues->range);
}

/* An axis that would be all border has no faces. */
static bool is_near_face(const struct grid *grid, const struct sample *sample, int axis,
                         uint64_t depth)
{
    return grid->dims[axis] > 2 * depth &&
           (sample->at[axis] < depth || sample->at[axis] >= grid->dims[axis] - depth);
}

static bool is_in_border(const struct clues *clues, const struct sample *sample, const void *depth)
{
    for (int axis = 0; axis < AXES; axis++)
        if (is_near_face(&clues->grid, sample, axis, *(const uint64_t *)depth))
            return true;
    return false;
}

/* Counts the samples within `depth` of a face. */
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
            if (is_near_face(&clues->grid, sample, axis, depth)) {
                face = &faces[axis][sample->at[axis] >= depth];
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
        part = exposed_part(clues, part, is_in_border, &depth);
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
    return along == ALONG_ELEMENTS ? element : grid_owner(&clues->grid, element).number;
}

static bool is_in_stripes(const struct clues *clues, const struct sample *sample, const void *place)
{
    const struct stripes *stripes = place;

    assert(stripes->period > 0);
    return stripes->marked[position_of(clues, sample, stripes->along) % stripes->period];
}

static void fit_stripes(const struct clues *clues, int along, uint64_t period,
                        struct stripes *stripes)
{
    uint64_t length = along < AXES             ? clues->grid.dims[along]
                      : along == ALONG_THREADS ? clues->grid.block_size
                                               : clues->grid.count;
    double weight = clues->wrong_elements / (double)clues->wrong.count / (double)clues->grid.count;
    double sizes[MAX_PERIOD], shares[MAX_PERIOD], emptiest = INFINITY, part = 0;
    size_t counts[MAX_PERIOD] = {0};
    uint64_t used = min_u64(period, length);

    *stripes = (struct stripes){.period = period, .along = along, .span = NO_EXTENT};
    samples_foreach (sample, clues->wrong)
        counts[position_of(clues, sample, along) % period]++;
    for (uint64_t at = 0; at < used; at++) {
        uint64_t lines = (length - at + period - 1) / period;

        sizes[at] = (double)lines / (double)length;
        shares[at] = (double)counts[at] * weight / sizes[at] / clues->exposed;
        stripes->fullest = fmax(stripes->fullest, shares[at]);
        emptiest = fmin(emptiest, shares[at]);
    }
    for (uint64_t at = 0; at < used; at++) {
        stripes->marked[at] =
            shares[at] > emptiest + MARK_LEVEL * clues->exposed * (stripes->fullest - emptiest);
        if (stripes->marked[at]) {
            stripes->marked_count++;
            stripes->hits += counts[at];
            part += sizes[at];
        }
    }
    part = exposed_part(clues, part, is_in_stripes, stripes);
    stripes->evidence = evidence_of(stripes->hits, clues->wrong.count, part) -
                        (double)min_u64(stripes->marked_count, period - stripes->marked_count) *
                            log((double)period);
    samples_foreach (sample, clues->wrong) {
        uint64_t position = stripes->evidence > 0 ? position_of(clues, sample, along) : 0;

        if (stripes->evidence > 0 && stripes->marked[position % period])
            extent_add(&stripes->span, position, position);
    }
}

static bool has_whole_row(const struct clues *clues, const struct stripes *stripes)
{
    uint64_t width = clues->grid.dims[COLUMN], last_row = UINT64_MAX;
    size_t side_by_side = 0;

    if (clues->grid.rank == 1)
        return false;
    for (uint64_t row = 0; stripes->along == ALONG_ELEMENTS && row < WAVEFRONT; row++) {
        uint64_t column = 0;

        while (column < width && stripes->marked[(row * width + column) % stripes->period])
            column++;
        if (column == width)
            return true;
    }
    samples_foreach (sample, clues->wrong) {
        uint64_t row = sample->at[LAYER] * clues->grid.dims[ROW] + sample->at[ROW];

        if (!is_in_stripes(clues, sample, stripes)) {
            side_by_side += row == last_row;
            last_row = row;
        }
    }
    return 2 * side_by_side > clues->wrong.count - stripes->hits;
}

/* For example "lanes 0, 16 to 31". */
static void list_marked(const struct stripes *stripes, const char *noun, char text[PLACE_SIZE])
{
    const char *joint = " ";

    append(text, PLACE_SIZE, "%s%s", noun, PLURAL(stripes->marked_count));
    for (uint64_t at = 0; at < stripes->period; at++) {
        uint64_t first = at;

        if (!stripes->marked[at])
            continue;
        while (at + 1 < stripes->period && stripes->marked[at + 1])
            at++;
        append(text, PLACE_SIZE, "%s%" PRIu64, joint, first);
        if (at > first)
            append(text, PLACE_SIZE, " to %" PRIu64, at);
        joint = ", ";
    }
}

/* Runs such as 1, 13, 25 follow a tile of 12 along rows of 64. No mask of lanes looks like that. */
static bool has_foreign_step(const struct stripes *stripes)
{
    uint64_t step = 0, last = 0, runs = 0;

    for (uint64_t at = 1; at < stripes->period; at++) {
        if (!stripes->marked[at] || stripes->marked[at - 1])
            continue;
        if (++runs > 2 && at - last != step)
            return false;
        step = at - last;
        last = at;
    }
    return runs > 2 && stripes->period % step != 0;
}

bool find_lane(struct clues *clues, struct finding *finding)
{
    const struct grid *grid = &clues->grid;
    int along = grid->block_size ? ALONG_THREADS : ALONG_ELEMENTS;
    struct stripes warp, wavefront = {.period = WAVEFRONT};

    if (grid->shares_elements)
        return false;
    fit_stripes(clues, along, WARP, &warp);
    if (grid->warp != WARP)
        fit_stripes(clues, along, WAVEFRONT, &wavefront);

    const struct stripes *stripes =
        wavefront.evidence > fmax(warp.evidence, 0) ? &wavefront : &warp;
    bool is_doubtful = stripes == &wavefront && !grid->warp;

    finding->fitting = stripes->hits;
    if (!nearly_all(finding) || stripes->evidence < MIN_LANE_EVIDENCE ||
        stripes->fullest < MIN_LANE_FILL || extent_length(clues->range) <= 2 * stripes->period ||
        has_whole_row(clues, stripes) || (is_doubtful && has_foreign_step(stripes)))
        return false;
    list_marked(stripes, is_doubtful ? "position" : "lane", finding->lanes);
    if (is_doubtful)
        SAY(finding,
            "at %s of every 64: the same lanes if warps are 64 wide, or else the same places in "
            "blocks or rows of 64",
            finding->lanes);
    else
        SAY(finding, "in %s of each %s", finding->lanes,
            stripes == &wavefront     ? "wavefront of 64"
            : grid->warp == WAVEFRONT ? "half of a wavefront"
                                      : "warp");
    if (!is_doubtful && !grid->block_size && grid->rank > 1)
        SAY(finding, ", if warps lie along the rows");
    return true;
}

bool find_threads(struct clues *clues, struct finding *finding)
{
    uint64_t size = clues->grid.block_size;
    struct stripes stripes;

    if (size < 2 || size > MAX_PERIOD || 2 * size > clues->grid.count)
        return false;
    fit_stripes(clues, ALONG_THREADS, size, &stripes);
    finding->fitting = stripes.hits;
    list_marked(&stripes, "thread", finding->lanes);
    SAY(finding, "from %s of each block of %" PRIu64, finding->lanes, size);
    return nearly_all(finding) && stripes.evidence >= MIN_EVIDENCE &&
           stripes.marked_count <= MAX_THREADS && stripes.fullest >= MIN_LANE_FILL;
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
                clues->grid.dims[axis] < MIN_OWN_PERIODS * by_axis[other].period)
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
