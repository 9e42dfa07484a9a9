#include "compare/scan/whole.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "compare/model/value.h"
#include "compare/scan/exact_sum.h"

enum sum {
    SUM_GOLDEN,
    SUM_DRIFT,
    SUM_GAPS,
    SUM_GOLDEN_SQUARES,
    SUM_GAP_SQUARES,
    SUM_COUNT
};

struct sums {
    const struct pair *pair;
    struct exact_sum of[SUM_COUNT];
    uint64_t count;
    bool out_of_range;
    pthread_mutex_t lock;
};

static bool fits_double(long double number)
{
    return number == 0 || (fabsl(number) <= DBL_MAX && fabsl(number) >= DBL_TRUE_MIN);
}

static void add_numbers(struct sums *sums, const void *golden, const void *actual, size_t count)
{
    const struct whole_bound *bounds = sums->pair->rule.whole;
    enum dtype golden_type = field_leaf_type(sums->pair->golden.field);
    enum dtype actual_type = field_leaf_type(sums->pair->actual.field);

    for (size_t at = 0; at < count; at++) {
        struct number_pair numbers = load_number_pair(golden_type, golden, actual_type, actual, at);
        long double expected = numbers.golden, found = numbers.actual, gap = numbers.gap;

        if (!isfinite(expected) || !isfinite(found) ||
            (gap == 0 && field_is_fill(sums->pair->golden.field, expected)))
            continue;
        if (!fits_double(expected) || !fits_double(found)) {
            sums->out_of_range = true;
            continue;
        }
        if (gap != 0 && gap < DBL_TRUE_MIN)
            gap = DBL_TRUE_MIN;
        sums->count++;
        if (bounds[WHOLE_TOTAL].given) {
            exact_sum_add(&sums->of[SUM_GOLDEN], expected);
            exact_sum_add(&sums->of[SUM_DRIFT], found);
            exact_sum_add(&sums->of[SUM_DRIFT], -expected);
        }
        if (bounds[WHOLE_MEAN].given)
            exact_sum_add(&sums->of[SUM_GAPS], gap);
        if (bounds[WHOLE_L2].given) {
            exact_sum_add_square(&sums->of[SUM_GOLDEN_SQUARES], expected);
            exact_sum_add_square(&sums->of[SUM_GAP_SQUARES], gap);
        }
    }
}

static bool visit(void *context, const struct batch *batch)
{
    struct sums *all = context, own = {.pair = all->pair};

    if (all->pair->golden.field->type == DTYPE_SEQUENCE) {
        const struct sequence *golden = batch->golden, *actual = batch->actual;

        for (size_t at = 0; at < batch->count; at++)
            add_numbers(&own, golden[at].items, actual[at].items,
                        min_u64(golden[at].count, actual[at].count));
    } else {
        add_numbers(&own, batch->golden, batch->actual, batch->count);
    }
    pthread_mutex_lock(&all->lock);
    for (int sum = 0; sum < SUM_COUNT; sum++)
        exact_sum_merge(&all->of[sum], &own.of[sum]);
    all->count += own.count;
    all->out_of_range |= own.out_of_range;
    pthread_mutex_unlock(&all->lock);
    return true;
}

static long double ratio(const struct sums *sums, enum sum part, long double whole)
{
    long double size = fabsl(exact_sum_value(&sums->of[part]));

    return size == 0 ? 0 : size / fabsl(whole);
}

static enum status conclude(const struct sums *sums, double errors[WHOLE_COUNT],
                            struct error *error)
{
    if (sums->out_of_range)
        return TROUBLE(error,
                       "\"%s\" has numbers outside the range of a double, which total, mean "
                       "and l2 do not sum",
                       sums->pair->golden.field->name);
    errors[WHOLE_TOTAL] = (double)ratio(sums, SUM_DRIFT, exact_sum_value(&sums->of[SUM_GOLDEN]));
    errors[WHOLE_MEAN] = (double)ratio(
        sums, SUM_GAPS, (long double)(sums->count - field_padding(sums->pair->golden.field)));
    errors[WHOLE_L2] =
        (double)sqrtl(ratio(sums, SUM_GAP_SQUARES, exact_sum_value(&sums->of[SUM_GOLDEN_SQUARES])));
    return STATUS_OK;
}

enum status whole_measure(const struct pair *pairs, size_t count, const struct engine *engine,
                          struct whole_errors *errors, struct error *error)
{
    struct sums *sums = calloc(count, sizeof *sums);
    struct scan *scans = calloc(count, sizeof *scans);
    enum status status = sums && scans ? STATUS_OK : NO_MEMORY(error);

    for (size_t i = 0; status == STATUS_OK && i < count; i++) {
        if (!rule_has_whole_bound(&pairs[i].rule))
            continue;
        sums[i] = (struct sums){.pair = &pairs[i], .lock = PTHREAD_MUTEX_INITIALIZER};
        scans[i] = pair_scan(&pairs[i], visit, &sums[i]);
    }
    if (status == STATUS_OK)
        status = scan_run_all(scans, count, engine, error);
    for (size_t i = 0; status == STATUS_OK && i < count; i++)
        if (sums[i].pair)
            status = conclude(&sums[i], errors[i].of, error);
    free(sums);
    free(scans);
    return status;
}
