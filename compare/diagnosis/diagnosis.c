#include "compare/diagnosis/diagnosis.h"

#include <inttypes.h>
#include <string.h>

#include "compare/diagnosis/columns.h"
#include "compare/diagnosis/patterns.h"

#define STATE(diagnosis, ...) append((diagnosis)->evidence, EVIDENCE_SIZE, __VA_ARGS__)

/* These only choose the wording where no pattern fits. */
static const long double SMALL_RELATIVE_ERROR = 0.01L; /* Chosen: about bfloat16's step. */
static const long double SAME_OFFSET = 0.01L; /* Chosen: the offset is printed to three digits. */

struct pattern {
    const char *name;
    finder *find;
    enum {
        SAYS_WHAT,
        SAYS_WHERE,
        SAYS_BOTH
    } says;
};

/* In order of preference. Small integers with their bytes swapped are also scaled. */
static const struct pattern patterns[] = {
    {"nan", find_nan},
    {"unwritten", find_unwritten, SAYS_BOTH},
    {"transposed", find_transposed, SAYS_BOTH},
    {"shifted", find_shifted},
    {"byte-swapped", find_byte_swapped},
    {"scaled", find_scaled},
    {"precision", find_precision},
    {"bit-flip", find_bit_flip},
    {"border", find_border, SAYS_WHERE},
    {"lane", find_lane, SAYS_WHERE},
    {"tile-edge", find_threads, SAYS_WHERE},
    {"tile-edge", find_tile_edge, SAYS_WHERE},
    {"block", find_block, SAYS_WHERE},
    {"nan", find_mostly_nan, SAYS_BOTH},
    {"unwritten", find_unwritten_stretches, SAYS_BOTH},
    {"precision", find_accumulated_rounding, SAYS_BOTH},
};

static const struct pattern *first_fitting(struct clues *clues, bool only_where,
                                           struct finding *finding)
{
    for (size_t i = 0; i < COUNT_OF(patterns) && clues->status == STATUS_OK; i++) {
        *finding = (struct finding){clues->wrong.count, clues->wrong.count};
        if ((!only_where || patterns[i].says == SAYS_WHERE) && patterns[i].find(clues, finding))
            return &patterns[i];
    }
    return NULL;
}

/* Claims "all" only of values that were all looked at. */
static void state_finding(const struct clues *clues, const struct finding *finding,
                          struct diagnosis *diagnosis)
{
    uint64_t count = clues->mismatches;

    if (count == 1)
        STATE(diagnosis, "the one wrong value is ");
    else if (finding->fitting < finding->tried)
        STATE(diagnosis, "%s%zu%% of the %" PRIu64 " wrong values are ",
              finding->tried < count ? "about " : "", 100 * finding->fitting / finding->tried,
              count);
    else if (finding->tried < count)
        STATE(diagnosis, "the %" PRIu64 " wrong values (%zu sampled) are ", count, finding->tried);
    else
        STATE(diagnosis, "all %" PRIu64 " wrong values are ", count);
    STATE(diagnosis, "%s", finding->text);
}

/* What holds of the wrong values even if it names no pattern. */
static void state_direction(const struct clues *clues, struct diagnosis *diagnosis)
{
    const struct sample *first = clues->wrong.items;
    long double offset = first->actual - first->golden;
    size_t count = clues->wrong.count, same = 0, offset_alike = 0, higher = 0, lower = 0;

    samples_foreach (sample, clues->wrong) {
        same += sample->actual == first->actual;
        offset_alike +=
            is_within(sample->golden + offset, sample->actual, fabsl(offset) * SAME_OFFSET);
        higher += sample->actual > sample->golden;
        lower += sample->actual < sample->golden;
    }
    if (count <= A_HANDFUL)
        return;
    if (same == count)
        STATE(diagnosis, "; the output there is %Lg", first->actual);
    else if (offset_alike == count && isfinite(offset))
        STATE(diagnosis, "; they are off by %+.3Lg", offset);
    else if (higher == count || lower == count)
        STATE(diagnosis, "; they are too %s", higher ? "high" : "low");
}

/* An error there has no relative size. */
static bool has_zero_golden(const struct clues *clues)
{
    samples_foreach (sample, clues->wrong)
        if (sample->golden == 0)
            return true;
    return false;
}

/* Small errors name no cause: a race in a smooth field is as small as rounding. */
static void state_scattered(const struct clues *clues, const struct tally *tally,
                            struct diagnosis *diagnosis)
{
    long double relative = tally->largest[MEASURE_REL].error;

    STATE(diagnosis, "%" PRIu64 " of %" PRIu64 " value%s %s wrong, in no pattern that is known",
          tally->mismatches, tally->compared, PLURAL(tally->compared),
          tally->mismatches == 1 ? "is" : "are");
    if (!tally->unmeasured && relative > 0 && relative < SMALL_RELATIVE_ERROR &&
        !has_zero_golden(clues))
        STATE(diagnosis, "; the largest relative error is %.2Lg", relative);
    if (tally->unmeasured && dtype_is_number(clues->native))
        STATE(diagnosis, "; %" PRIu64 " of them with a NaN, an infinity or a signed zero",
              tally->unmeasured);
}

static void explain(struct clues *clues, const struct tally *tally, struct diagnosis *diagnosis)
{
    struct finding finding;
    const struct pattern *pattern = first_fitting(clues, false, &finding);
    bool has_place = pattern && pattern->says == SAYS_WHERE;

    if (pattern) {
        diagnosis->pattern = pattern->name;
        state_finding(clues, &finding, diagnosis);
    } else {
        state_scattered(clues, tally, diagnosis);
    }
    if (pattern && pattern->says == SAYS_WHAT)
        has_place = first_fitting(clues, true, &finding);
    if (has_place && pattern->says == SAYS_WHAT)
        STATE(diagnosis, "; they are %s", finding.text);
    else if (!pattern || pattern->says == SAYS_WHERE)
        state_direction(clues, diagnosis);
    if (has_place)
        memcpy(diagnosis->lanes, finding.lanes, PLACE_SIZE);
    if ((has_place || !pattern) && clues->exposed < 1)
        STATE(diagnosis, "; none is where the golden is %Lg, which may hide more", clues->hiding);
    if (clues->grid.has_launch_shape && pattern)
        STATE(diagnosis, " (the launch gives rows of %" PRIu64 ")", clues->grid.dims[COLUMN]);
}

static void append_x_first(char text[PLACE_SIZE], const char *label, const uint64_t at[AXES],
                           int rank)
{
    append(text, PLACE_SIZE, "%s%s", label, rank > 1 ? "(" : "");
    for (int axis = COLUMN; axis >= AXES - rank; axis--)
        append(text, PLACE_SIZE, "%s%" PRIu64, axis < COLUMN ? ", " : "", at[axis]);
    append(text, PLACE_SIZE, "%s", rank > 1 ? ")" : "");
}

static void name_owner(const struct clues *clues, struct diagnosis *diagnosis)
{
    struct owner owner = grid_owner(&clues->grid, diagnosis->worst[0] / clues->grid.parts);
    unsigned warp = clues->grid.warp ? clues->grid.warp : WARP;

    append_x_first(diagnosis->owner, "block ", owner.block, owner.rank);
    append_x_first(diagnosis->owner, ", thread ", owner.thread, owner.rank);
    append(diagnosis->owner, PLACE_SIZE, ", warp %" PRIu64 ", lane %" PRIu64, owner.number / warp,
           owner.number % warp);
}

/*
 * Explains a table by the column of its worst value, unless the same thing happened to all the
 * columns. Returns whether it did.
 */
static bool explain_column(struct clues *table, struct diagnosis *diagnosis)
{
    uint64_t width = table->pair->shape->dims[1], column = diagnosis->worst[0] % width, wrong = 0;
    struct column_pair own;
    struct field_result result = {.pair = &own.pair, .failed = true, .cause = CAUSE_VALUES};
    struct diagnosis inner;
    struct finding finding;

    samples_foreach (sample, table->wrong)
        wrong |= UINT64_C(1) << sample->index % width;
    if (wrong + 1 == UINT64_C(1) << width) {
        const struct pattern *pattern = first_fitting(table, false, &finding);

        if (!pattern || pattern->says != SAYS_WHERE)
            return false;
    }
    column_pair_init(&own, table->pair, column);
    if (table->status == STATUS_OK)
        table->status = pair_tally(&own.pair, table->engine, &result.tally, table->error);
    if (table->status == STATUS_OK)
        table->status = diagnose(&result, &table->launch, table->engine, &inner, table->error);
    if (table->status != STATUS_OK)
        return true;
    diagnosis->pattern = inner.pattern;
    memcpy(diagnosis->lanes, inner.lanes, PLACE_SIZE);
    memcpy(diagnosis->owner, inner.owner, PLACE_SIZE);
    STATE(diagnosis, "in column %" PRIu64 " of %" PRIu64 ", where each row is an element, %s",
          column + 1, width, inner.evidence);
    if (result.tally.mismatches < table->mismatches)
        STATE(diagnosis, "; other columns hold %" PRIu64 " more",
              table->mismatches - result.tally.mismatches);
    return true;
}

enum status diagnose(const struct field_result *result, const struct launch *launch,
                     const struct engine *engine, struct diagnosis *diagnosis, struct error *error)
{
    struct clues clues = {.pair = result->pair,
                          .engine = engine,
                          .launch = *launch,
                          .mismatches = result->tally.mismatches,
                          .error = error};

    *diagnosis = (struct diagnosis){0};
    if (result->cause != CAUSE_VALUES && result->cause != CAUSE_SUM)
        return STATUS_OK;

    const struct launch *own = result->pair->golden.field->launch;
    if (own && (launch->grid[0] || !launch->block[0]))
        clues.launch = *own;
    if (own && !clues.launch.warp)
        clues.launch.warp = own->warp ? own->warp : launch->warp;
    diagnosis->pattern = "scattered";
    if (!clues.mismatches) {
        STATE(diagnosis, "each value is within its own limit, but their errors add up");
        return STATUS_OK;
    }
    diagnosis->worst_count = field_result_worst(result, &diagnosis->worst[0]);
    clues.status = clues_gather(&clues, &diagnosis->map);
    if (clues.status == STATUS_OK && clues.grid.block_size)
        name_owner(&clues, diagnosis);
    if (clues.status == STATUS_OK && clues.wrong.count && dtype_is_number(clues.native)) {
        sizes_describe(&clues, diagnosis);
        if (!pair_is_table(clues.pair) || !explain_column(&clues, diagnosis))
            explain(&clues, &result->tally, diagnosis);
    } else {
        state_scattered(&clues, &result->tally, diagnosis);
    }
    clues_release(&clues);
    return clues.status;
}
