/* Patterns in which the wrong values are the golden's, from other places. */
#include <inttypes.h>
#include <stdlib.h>

#include "compare/diagnosis/patterns.h"

/* These limit the cost of the search. All are chosen. */
enum {
    PROBES = 160,        /* Values that test one move. Single reads are slow in compressed files. */
    REACH = 1 << 16,     /* Any shift up to this many values is found, in 1 MiB of memory. */
    ANCHORS = 3,         /* Places around which a shift is sought, in case one is featureless. */
    NEARBY = 256,        /* Values after an anchor that are searched for */
    WITNESSES = 24,      /* this many wrong ones, against which each shift is scored. */
    MAX_WHOLE_STEPS = 4, /* Rows or layers tried beyond the reach. */
    MAX_TRIED_SIDE = 1 << 16, /* Covers every factorisation of up to 2^32 elements. */
};

enum {
    /*
     * Derived, with a wide margin. Evidence is -ln of the probability of matching by chance,
     * and the best of the 6 * REACH shifts that are tried scores ln(393,216) = 13 by luck alone.
     */
    MIN_EVIDENCE = 30,
    MISS_COST = 3,        /* Chosen: a probe that misses cancels one that had odds of 1 in 20. */
    MATCHES_PER_MISS = 8, /* Chosen: leaves room for a second, smaller fault. */
    MATCHES_PER_EARLY_MISS = 6, /* Chosen: a little more lenient, for giving up on a move early. */
    PROBES_PER_MATCH = 3, /* Chosen: the other two thirds may be at an edge that was filled in. */
};

/* Chosen: a shift is worth probing if it explains at least 40% of the witnesses. */
static const double MAX_UNEXPLAINED = 0.6;

/* A transposition if `dims` is set, or else a shift. */
struct move {
    uint64_t dims[AXES]; /* The golden's. */
    int order[AXES];     /* Which of its axes each of the output's is. */
    int64_t shift;       /* In values, towards the end. */
    int64_t steps[AXES]; /* The same along each axis. */
};

static uint64_t wrap(int64_t position, uint64_t length)
{
    int64_t rest = position % (int64_t)length;

    return (uint64_t)(rest < 0 ? rest + (int64_t)length : rest);
}

/* Lists where a value may have come from. At an edge a shift may wrap either way, or fill in. */
static size_t find_origins(const struct clues *clues, const struct move *move,
                           const struct sample *sample, uint64_t origins[2])
{
    const struct grid *grid = &clues->grid;
    uint64_t element = sample->index / grid->parts, at[AXES] = {0};
    bool at_edge = false;

    for (int axis = COLUMN; axis >= 0; axis--) {
        if (move->dims[0]) {
            at[move->order[axis]] = element % move->dims[move->order[axis]];
            element /= move->dims[move->order[axis]];
        } else {
            int64_t from = (int64_t)sample->at[axis] - move->steps[axis];

            at[axis] = wrap(from, grid->dims[axis]);
            at_edge |= (int64_t)at[axis] != from;
        }
    }
    origins[0] = origins[1] =
        grid_element(move->dims[0] ? move->dims : grid->dims, at) * grid->parts +
        sample->index % grid->parts;
    if (!move->dims[0])
        origins[0] = wrap((int64_t)sample->index - move->shift, clues->pair->shape->count);
    return 1 + (size_t)at_edge;
}

/* How unlikely it is that a golden picked at random would match this output. */
static double evidence_at(const struct clues *clues, const struct sample *found)
{
    size_t matches = 1;

    samples_foreach (sample, clues->any)
        matches += is_within(sample->golden, found->actual, sample->limit);
    return log((double)(clues->any.count + 1) / (double)matches);
}

static bool explains(struct clues *clues, const struct move *move, struct finding *finding)
{
    size_t count = clues->wrong.count, probes = min_u64(PROBES, count), misses = 0, matches = 0;
    size_t telling = 0;
    struct fit fit = {0};
    double evidence = 0;

    for (size_t i = 0; i < probes; i++) {
        const struct sample *sample = &clues->wrong.items[(count / 2 + i * count / probes) % count];
        uint64_t origins[2];
        size_t origin_count = find_origins(clues, move, sample, origins);
        struct sample origin;
        bool matched = false;

        for (size_t at = 0; at < origin_count && !matched; at++)
            matched = clues_read_golden(clues, origins[at], &origin) &&
                      is_within(origin.golden, sample->actual, origin.limit);
        if (matched) {
            /* That one value was written all over explains these as well as the move does. */
            bool tells = sample->actual != clues->wrong_outputs.commonest;

            matches++;
            telling += tells;
            evidence += tells ? evidence_at(clues, sample) : 0;
            fit_add(&fit, sample, origin.golden);
        } else if (origin_count == 1 && ++misses > 1 + matches / MATCHES_PER_EARLY_MISS) {
            return false;
        }
    }
    finding->tried = probes;
    finding->fitting = matches;
    /* Few moves are possible in a tiny field, so chance has less to choose from. */
    return MATCHES_PER_MISS * misses <= telling && PROBES_PER_MATCH * matches >= probes &&
           fit_convinces(&fit, clues) &&
           evidence - MISS_COST * (double)misses >= fmin(MIN_EVIDENCE, (double)clues->grid.count);
}

static bool transposes(struct clues *clues, uint64_t rows, uint64_t columns,
                       struct finding *finding)
{
    if (!explains(clues, &(struct move){{1, rows, columns}, {LAYER, COLUMN, ROW}}, finding))
        return false;
    SAY(finding, "the golden's, transposed as a matrix of %" PRIu64 " by %" PRIu64, rows, columns);
    return true;
}

static bool permutes_axes(struct clues *clues, struct finding *finding)
{
    static const int orders[][AXES] = {{0, 2, 1}, {2, 1, 0}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}};

    /* The stated shape may be that before the transposition, or that after it. */
    for (size_t i = 0; i < 2 * COUNT_OF(orders); i++) {
        const int *order = orders[i / 2];
        struct move move = {0};

        for (int axis = 0; axis < AXES; axis++) {
            move.order[axis] = order[axis];
            move.dims[i % 2 ? order[axis] : axis] = clues->grid.dims[axis];
        }
        if (explains(clues, &move, finding)) {
            SAY(finding, "the golden's, transposed so that its axes come in the order %d, %d, %d",
                order[LAYER], order[ROW], order[COLUMN]);
            return true;
        }
    }
    return false;
}

bool find_transposed(struct clues *clues, struct finding *finding)
{
    const struct grid *grid = &clues->grid;

    if (!more_than_a_few(clues))
        return false;
    if (grid->rank == AXES)
        return permutes_axes(clues, finding);
    if (grid->rank == 2)
        return transposes(clues, grid->dims[ROW], grid->dims[COLUMN], finding) ||
               transposes(clues, grid->dims[COLUMN], grid->dims[ROW], finding);
    for (uint64_t side = 2; side * side <= grid->count && side <= MAX_TRIED_SIDE; side++)
        if (grid->count % side == 0 && (transposes(clues, side, grid->count / side, finding) ||
                                        transposes(clues, grid->count / side, side, finding)))
            return true;
    return false;
}

static void say_shift(const struct grid *grid, const struct move *move, struct finding *finding)
{
    const char *joint = "the golden's, moved";

    for (int axis = 0; axis < AXES; axis++) {
        int64_t steps = imaxabs(move->steps[axis]);

        if (steps) {
            SAY(finding, "%s %" PRId64 " %s%s %s", joint, steps, grid_axis_name(grid, axis),
                PLURAL(steps), move->steps[axis] > 0 ? "later" : "earlier");
            joint = " and";
        }
    }
    if (move->shift % grid->parts || !finding->text[0])
        SAY(finding, "%s by half a complex number", joint);
}

static bool shifts(struct clues *clues, int64_t shift, struct finding *finding)
{
    const struct grid *grid = &clues->grid;
    struct move move = {.shift = shift};
    int64_t rest = shift / grid->parts;

    for (int axis = COLUMN; axis >= 0; axis--) { /* The shortest way round each axis. */
        int64_t length = (int64_t)grid->dims[axis];

        move.steps[axis] = (int64_t)wrap(rest + length / 2, grid->dims[axis]) - length / 2;
        rest = (rest - move.steps[axis]) / length;
    }
    if (shift == 0 || !explains(clues, &move, finding))
        return false;
    say_shift(grid, &move, finding);
    return true;
}

/* Wrong values close together, and the golden around them. */
struct neighbourhood {
    struct witness {
        int64_t offset; /* In `goldens`. */
        double actual, limit;
    } witnesses[WITNESSES];
    int witness_count;
    int64_t length;
    double goldens[2 * REACH + NEARBY];
};

static bool read_neighbourhood(struct clues *clues, uint64_t anchor, struct neighbourhood *around)
{
    uint64_t count = clues->pair->shape->count, first = anchor - min_u64(anchor, REACH);
    struct sample next;

    around->length = (int64_t)min_u64(COUNT_OF(around->goldens), count - first);
    around->witness_count = 0;
    for (uint64_t index = anchor;
         index < min_u64(anchor + NEARBY, count) && around->witness_count < WITNESSES &&
         clues_read(clues, index, &next);
         index++)
        if (next.wrong && is_measured(&next))
            around->witnesses[around->witness_count++] = (struct witness){
                (int64_t)(index - first), (double)next.actual,
                /* Under `rel`, the limit where the value came from may be larger. */
                2 * next.limit *
                    (double)fmaxl(1, next.golden != 0 ? fabsl(next.actual / next.golden) : 1)};
    return clues_read_goldens(clues, first, (size_t)around->length, around->goldens);
}

/* 1 for each witness that the shift does not explain, and less for each that it does. */
static double shift_cost(const struct neighbourhood *around, int64_t shift, double enough)
{
    double cost = 0;

    for (int i = 0; i < around->witness_count && cost < enough; i++) {
        const struct witness *witness = &around->witnesses[i];
        int64_t origin = witness->offset - shift;
        double gap = origin >= 0 && origin < around->length
                         ? fabs(around->goldens[origin] - witness->actual)
                         : INFINITY;

        cost += gap == 0 ? 0 : gap <= witness->limit ? gap / witness->limit / 2 : 1;
    }
    return cost;
}

/* The shortest of the shifts that suit the witnesses best, or 0. */
static int64_t best_shift(const struct neighbourhood *around)
{
    double least = MAX_UNEXPLAINED * around->witness_count;
    int64_t best = 0;

    for (int64_t distance = 1; distance < around->length && least > 0; distance++) {
        for (int64_t sign = 1; sign >= -1; sign -= 2) {
            double cost = shift_cost(around, sign * distance, least);

            if (cost < least) {
                least = cost;
                best = sign * distance;
            }
        }
    }
    return best;
}

bool find_shifted(struct clues *clues, struct finding *finding)
{
    const struct grid *grid = &clues->grid;
    int64_t row = (int64_t)(grid->dims[COLUMN] * grid->parts);
    int64_t strides[] = {grid->parts, row, row * (int64_t)grid->dims[ROW]};
    bool found = false;

    if (!more_than_a_few(clues))
        return false;

    struct neighbourhood *around = malloc(sizeof *around);
    if (!around)
        clues->status = NO_MEMORY(clues->error);
    for (size_t i = 1; around && !found && i <= ANCHORS; i++)
        found = read_neighbourhood(clues,
                                   clues->wrong.items[i * clues->wrong.count / (ANCHORS + 1)].index,
                                   around) &&
                shifts(clues, best_shift(around), finding);
    free(around);

    /* Sparse data has too few witnesses, and a layer may be beyond the reach. */
    for (int64_t steps = 1; !found && steps <= MAX_WHOLE_STEPS; steps++)
        for (int axis = 0; !found && axis < AXES && axis < grid->rank; axis++)
            found = shifts(clues, steps * strides[axis], finding) ||
                    shifts(clues, -steps * strides[axis], finding);
    return found;
}
