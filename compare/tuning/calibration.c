#include "compare/tuning/calibration.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compare/model/value.h"
#include "compare/rule/policy.h"
#include "compare/scan/whole.h"
#include "compare/tuning/row_numbers.h"

enum {
    OCTAVES = 320, /* More than float32 spans. Doubles beyond them share the outermost. */
    SECOND_BOUND_GAIN = 4,
    MIN_FOR_SPREAD = 16
};

/* The largest errors by the size of the golden. Octave 0 is for zeros. */
struct profile {
    struct octave {
        double count, abs, rel;
    } octaves[OCTAVES];
    double peak;
    long double count, sum, squares, squared_errors; /* Of the finite values. */
    bool has_unmeasured;
};

struct profiling {
    const struct field *field;
    enum dtype types[2];
    struct profile *profiles; /* One for each thread. */
    uint64_t numbered_width;  /* As row_numbers_find gives it. */
};

static int octave_of(double magnitude)
{
    if (magnitude == 0)
        return 0;

    int octave = isinf(magnitude) ? OCTAVES : ilogb(magnitude) + OCTAVES / 2;
    return octave < 1 ? 1 : octave < OCTAVES ? octave : OCTAVES - 1;
}

static void profile_add(struct profile *profile, long double golden, long double gap)
{
    double magnitude = (double)fabsl(golden), error = (double)gap;
    struct octave *own = &profile->octaves[octave_of(magnitude)];

    own->count++;
    if (error > 0) {
        own->abs = fmax(own->abs, error);
        own->rel = fmax(own->rel, error / magnitude);
    }
    profile->peak = fmax(profile->peak, magnitude);
    profile->count++;
    profile->sum += golden;
    profile->squares += golden * golden;
    profile->squared_errors += gap * gap;
}

static bool profile_batch(void *context, const struct batch *batch)
{
    const struct profiling *profiling = context;
    const enum dtype *types = profiling->types;
    struct profile *profile = &profiling->profiles[batch->worker];

    for (size_t i = 0; i < batch->count; i++) {
        struct number_pair numbers =
            load_number_pair(types[0], batch->golden, types[1], batch->actual, i);
        long double first = numbers.golden, second = numbers.actual, gap = numbers.gap;

        if (!isfinite(first) || !isfinite(second)) {
            profile->has_unmeasured |= first != second && !(isnan(first) && isnan(second));
            continue;
        }
        if (gap == 0 && field_is_fill(profiling->field, first))
            continue;
        if (gap == 0 && profiling->numbered_width &&
            is_row_number(profiling->numbered_width, batch_index(batch, i)))
            continue;
        profile_add(profile, first, gap);
        profile_add(profile, second, gap);
    }
    return true;
}

static void profile_merge(struct profile *into, const struct profile *from)
{
    for (int i = 0; i < OCTAVES; i++) {
        into->octaves[i].count += from->octaves[i].count;
        into->octaves[i].abs = fmax(into->octaves[i].abs, from->octaves[i].abs);
        into->octaves[i].rel = fmax(into->octaves[i].rel, from->octaves[i].rel);
    }
    into->peak = fmax(into->peak, from->peak);
    into->count += from->count;
    into->sum += from->sum;
    into->squares += from->squares;
    into->squared_errors += from->squared_errors;
    into->has_unmeasured |= from->has_unmeasured;
}

/* To one significant digit, exactly as it will be read back. */
static double round_up(double bound)
{
    char text[VALUE_TEXT_SIZE];

    if (bound == 0 || !isfinite(bound))
        return bound;

    int decade = (int)floor(log10(bound));
    snprintf(text, sizeof text, "%.0Lfe%d", ceill(bound / powl(10, decade) - 1e-9L), decade);

    double rounded = strtod(text, NULL);
    return rounded >= bound ? rounded : round_up(bound * (1 + 1e-8) + DBL_TRUE_MIN);
}

/* `abs` for the octaves below `split`, and `rel` for the others. */
static struct tolerance split_at(const struct profile *profile, int split)
{
    struct tolerance tolerance = {0};

    for (int i = 0; i < OCTAVES; i++) {
        if (i < split)
            tolerance.abs = fmax(tolerance.abs, profile->octaves[i].abs);
        else
            tolerance.rel = fmax(tolerance.rel, profile->octaves[i].rel);
    }
    return tolerance;
}

/* The mean logarithm of the values' limits, with a charge for a second bound. */
static double looseness(const struct profile *profile, const struct tolerance *tolerance)
{
    double sum = 0, count = 0;

    for (int i = 1; i < OCTAVES; i++) {
        double own = profile->octaves[i].count;

        if (own > 0)
            sum += own * log(fmax(tolerance->abs, ldexp(1.5 * tolerance->rel, i - OCTAVES / 2)));
        count += own;
    }
    return sum / count + (tolerance->abs > 0 && tolerance->rel > 0 ? log(SECOND_BOUND_GAIN) : 0);
}

static struct tolerance propose(const struct profile *profile, double margin)
{
    struct tolerance best = split_at(profile, OCTAVES);

    for (int split = 0; best.abs + best.rel > 0 && split < OCTAVES; split++) {
        if (profile->octaves[split].count == 0)
            continue;

        struct tolerance other = split_at(profile, split);
        /* A relative bound of 1 or more would let an output of 0 pass. */
        if (margin * other.rel < 0.5 && looseness(profile, &other) < looseness(profile, &best))
            best = other;
    }
    return (struct tolerance){.abs = round_up(margin * best.abs),
                              .rel = round_up(margin * best.rel)};
}

static const char *problem_of(const struct profile *profile, double largest_error, uint64_t count)
{
    long double mean = profile->sum / profile->count;
    long double variance = profile->squares / profile->count - mean * mean;
    long double noise = profile->squared_errors / profile->count;

    if (profile->has_unmeasured)
        return "some runs have NaN or infinity where others do not";
    if (largest_error > profile->peak / 10)
        return "the runs differ by more than a tenth of the largest value";
    /* Between unrelated runs, noise is twice the variance. A constant field has no variance. */
    if (count >= MIN_FOR_SPREAD && noise > variance / 2 && sqrtl(noise) > profile->peak / 10000)
        return "the runs differ about as much as the values themselves do";
    return NULL;
}

static enum status differs(const struct runs_of_field *runs, size_t golden, size_t actual,
                           struct tolerance tolerance, const struct engine *engine, bool *found,
                           struct error *error)
{
    struct pair pair = {runs->views[golden], runs->views[actual], runs->shape, {tolerance}};
    struct tally tally;

    TRY(pair_tally(&pair, engine, &tally, error));
    *found |= tally.mismatches > 0;
    return STATUS_OK;
}

/* `profiles` has one without each run, then one of all, then one for each thread. */
static enum status profile_pair(const struct runs_of_field *runs, size_t first, size_t second,
                                const struct engine *engine, struct profile *profiles,
                                struct error *error)
{
    struct pair pair = {runs->views[first], runs->views[second], runs->shape};
    struct profiling profiling = {pair.golden.field,
                                  {pair.golden.field->type, pair.actual.field->type},
                                  profiles + runs->count + 1};
    struct scan scan = pair_scan(&pair, profile_batch, &profiling);

    TRY(row_numbers_find(pair.golden, &profiling.numbered_width, error));
    TRY(scan_run(&scan, engine, error));
    for (int thread = 0; thread < engine->threads; thread++) {
        for (size_t left_out = 0; left_out <= runs->count; left_out++)
            if (left_out != first && left_out != second)
                profile_merge(&profiles[left_out], &profiling.profiles[thread]);
        profiling.profiles[thread] = (struct profile){0};
    }
    return STATUS_OK;
}

/* A reader's bounds on the whole field stay in force beside those that are proposed. */
static enum status widen_whole_bounds(const struct runs_of_field *runs, double margin,
                                      const struct engine *engine, double limits[WHOLE_COUNT],
                                      struct error *error)
{
    const struct rule *rule = runs->views[0].field->rule;
    bool has_any = rule && rule_has_whole_bound(rule);

    for (size_t at = 0; has_any && at < runs->count * runs->count; at++) {
        struct pair pair = {runs->views[at / runs->count], runs->views[at % runs->count],
                            runs->shape, *rule};
        struct whole_errors errors;

        if (at / runs->count == at % runs->count)
            continue;
        TRY(whole_measure(&pair, 1, engine, &errors, error));
        for (int kind = 0; kind < WHOLE_COUNT; kind++)
            if (rule->whole[kind].given && margin * errors.of[kind] > rule->whole[kind].limit)
                limits[kind] = fmax(limits[kind], round_up(margin * errors.of[kind]));
    }
    return STATUS_OK;
}

static enum status calibrate_numbers(const struct runs_of_field *runs, double margin,
                                     const struct engine *engine, struct profile *profiles,
                                     struct calibration *calibration, struct error *error)
{
    const struct profile *all = &profiles[runs->count];

    for (size_t first = 0; first < runs->count; first++)
        for (size_t second = first + 1; second < runs->count; second++)
            TRY(profile_pair(runs, first, second, engine, profiles, error));
    calibration->largest_abs = split_at(all, OCTAVES).abs;
    calibration->largest_rel = split_at(all, 1).rel;
    calibration->problem = problem_of(all, calibration->largest_abs, runs->shape->count);
    if (calibration->problem)
        return STATUS_OK;
    calibration->tolerance = propose(all, margin);
    TRY(widen_whole_bounds(runs, margin, engine, calibration->whole, error));
    for (size_t run = 0; runs->count >= MIN_RUNS_TO_LEAVE_ONE_OUT && run < runs->count; run++) {
        struct tolerance without = propose(&profiles[run], margin);

        for (size_t golden = 0; golden < runs->count && !calibration->surprises[run]; golden++)
            if (golden != run)
                TRY(differs(runs, golden, run, without, engine, &calibration->surprises[run],
                            error));
    }
    return STATUS_OK;
}

enum status calibrate_field(const struct runs_of_field *runs, double margin,
                            const struct engine *engine, struct calibration *calibration,
                            struct error *error)
{
    const struct field *field = runs->views[0].field;
    bool any_differs = false;

    *calibration = (struct calibration){0};
    for (size_t run = 1; run < runs->count && !any_differs; run++)
        TRY(differs(runs, 0, run, (struct tolerance){0}, engine, &any_differs, error));
    if (!any_differs)
        return STATUS_OK;
    if (!field_is_data(field) || field->type == DTYPE_SEQUENCE) {
        calibration->problem = field_is_data(field)
                                   ? "its sequences differ, and they cannot be calibrated"
                                   : "it differs, and counts, indices and words take no tolerance";
        return STATUS_OK;
    }

    struct profile *profiles = calloc(runs->count + 1 + (size_t)engine->threads, sizeof *profiles);
    enum status status = profiles
                             ? calibrate_numbers(runs, margin, engine, profiles, calibration, error)
                             : NO_MEMORY(error);
    free(profiles);
    return status;
}
