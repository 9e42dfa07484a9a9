/* Patterns in which each wrong value follows from its own golden. */
#include <stdlib.h>

#include "compare/diagnosis/patterns.h"
#include "compare/model/value.h"

enum {
    /* Chosen: lower than nearly_all, as values beside a NaN are often wrong too. */
    NAN_PERCENT = 90,
    /* Chosen: flips are rare. A large field may have this many, in up to 1% of its values. */
    MAX_BIT_FLIPS = 64,
    VALUES_PER_FLIP = 100,
    LOW_BITS = 3, /* Chosen: a count that is off by 1, 2 or 4 is one bit away half the time. */
    RATIOS = 255, /* Chosen: enough for a steady median. */
};

/* Chosen: the factor of a scaling is itself an estimate, so the limit gets a quarter more. */
static const long double SCALED_SLACK = 1.25L;
/* Chosen: five digits would hide most of a factor this near to 1, so it is put as a difference. */
static const long double NEARLY_ONE = 1e-3L;
/* Chosen: noise may exceed the most that the sample shows, by up to this factor. */
static const long double NOISE_MARGIN = 2;
/* Chosen: some flip comes near an error by luck with about this many times window / error. */
static const long double FLIP_LUCK = 3;
/* Chosen: all the flips together may fit by luck once in 250 times. */
static const long double MAX_FLIP_CHANCE = 4e-3L;

static void count_non_finite(const struct clues *clues, struct finding *finding)
{
    size_t nans = 0;

    finding->fitting = 0;
    samples_foreach (sample, clues->wrong) {
        finding->fitting += isfinite(sample->actual) == 0;
        nans += isnan(sample->actual) != 0;
    }
    SAY(finding, "%s", nans == finding->fitting ? "NaN" : nans ? "NaN or infinite" : "infinite");
}

bool find_nan(struct clues *clues, struct finding *finding)
{
    count_non_finite(clues, finding);
    return 100 * finding->fitting >= NAN_PERCENT * finding->tried;
}

bool find_mostly_nan(struct clues *clues, struct finding *finding)
{
    count_non_finite(clues, finding);
    return 2 * finding->fitting > finding->tried;
}

/* What printing may have moved the two apart by. */
static double print_slack(const struct clues *clues, const struct sample *sample)
{
    return dtype_is_integer(clues->native) ? 0 : (sample->golden_unit + sample->actual_unit) / 2;
}

static long double from_bits(enum dtype type, uint64_t bits)
{
    union {
        uint64_t bits;
        float single;
        double twice;
    } value = {bits};

    return value_load(type, &value);
}

bool find_byte_swapped(struct clues *clues, struct finding *finding)
{
    int size = (int)dtypes[clues->native].size;

    finding->fitting = 0;
    samples_foreach (sample, clues->wrong) {
        uint64_t swapped = __builtin_bswap64(sample->bits) >> (64 - 8 * size);

        finding->fitting += is_within(sample->golden, from_bits(clues->native, swapped),
                                      sample->limit + sample->golden_unit / 2);
    }
    SAY(finding, "the golden's with their %d bytes in reverse order", size);
    return size > 1 && more_than_a_few(clues) && nearly_all(finding);
}

/* The step between the native type's values near a number. */
static long double native_step(const struct clues *clues, long double number)
{
    const struct dtype_info *type = &dtypes[clues->native];

    if (dtype_is_integer(clues->native))
        return 0.999L; /* Truncation loses less than 1. */
    return fmaxl(ldexpl(fabsl(number), -type->fraction_bits),
                 ldexpl(1, type->min_exponent - type->fraction_bits));
}

struct ratio {
    long double value, weight;
};

static int by_value(const void *left, const void *right)
{
    long double first = ((const struct ratio *)left)->value;
    long double second = ((const struct ratio *)right)->value;

    return (first > second) - (first < second);
}

/* A median, in which the values that rounding disturbs least count most. */
static long double typical_ratio(const struct clues *clues)
{
    struct ratio ratios[RATIOS];
    size_t count = 0, tried = min_u64(RATIOS, clues->wrong.count), at = 0;
    long double weight = 0;

    for (size_t i = 0; i < tried; i++) {
        const struct sample *sample = &clues->wrong.items[i * clues->wrong.count / tried];

        if (!is_measured(sample) || sample->golden == 0)
            continue;
        ratios[count].value = sample->actual / sample->golden;
        ratios[count].weight = fabsl(sample->golden) / (sample->limit + print_slack(clues, sample) +
                                                        native_step(clues, sample->golden));
        weight += ratios[count++].weight;
    }
    qsort(ratios, count, sizeof *ratios, by_value);
    for (weight /= 2; at + 1 < count && weight > ratios[at].weight; at++)
        weight -= ratios[at].weight;
    return count ? ratios[at].value : 0;
}

/* On goldens that hardly vary, a factor does no better than adding their mean offset. */
static bool beats_offset(const struct clues *clues, long double factor)
{
    long double offset = 0, count = 0, gain = 0;

    samples_foreach (sample, clues->wrong)
        if (is_measured(sample))
            offset += (sample->actual - sample->golden - offset) / ++count;
    samples_foreach (sample, clues->wrong)
        if (is_measured(sample))
            gain += fabsl(sample->actual - sample->golden - offset) -
                    fabsl(sample->actual - factor * sample->golden);
    return clues->wrong_goldens.distinct > 1 && gain > 0;
}

bool find_scaled(struct clues *clues, struct finding *finding)
{
    long double factor = typical_ratio(clues), growth = fmaxl(1, fabsl(factor));
    struct finding rounded = *finding;
    struct fit fit = {0};

    if (!more_than_a_few(clues) || factor == 0)
        return false;
    finding->fitting = 0;
    samples_foreach (sample, clues->wrong) {
        long double limit =
            growth * (SCALED_SLACK * sample->limit + 2 * print_slack(clues, sample)) +
            2 * native_step(clues, sample->actual);

        if (is_within(factor * sample->golden, sample->actual, limit)) {
            finding->fitting++;
            fit_add(&fit, sample, factor * sample->golden);
        }
    }
    if (fabsl(factor - 1) < NEARLY_ONE)
        SAY(finding, "the golden's times 1 %c %.3Lg", factor < 1 ? '-' : '+', fabsl(factor - 1));
    else
        SAY(finding, "the golden's times %.5Lg", factor);
    /* Cutting off low bits also shrinks every value by about the same small share. */
    return nearly_all(finding) && fit_convinces(&fit, clues) && beats_offset(clues, factor) &&
           !find_precision(clues, &rounded);
}

/* The largest share of its limit that a value which passed was seen to use. */
static long double noise_level(const struct clues *clues)
{
    long double level = 0;

    samples_foreach (sample, clues->any)
        if (!sample->wrong && is_measured(sample) && sample->limit > 0)
            level = fmaxl(level, sample_error(sample) / sample->limit);
    return level;
}

/* The bit that, flipped back, brings the output nearest to the golden. */
static int nearest_flip(const struct clues *clues, const struct sample *sample, long double *gap)
{
    int nearest = 0;

    *gap = INFINITY;
    for (int bit = 0; bit < 8 * (int)dtypes[clues->native].size; bit++) {
        long double restored = from_bits(clues->native, sample->bits ^ UINT64_C(1) << bit);

        if (fabsl(restored - sample->golden) < *gap) {
            *gap = fabsl(restored - sample->golden);
            nearest = bit;
        }
    }
    return nearest;
}

bool find_bit_flip(struct clues *clues, struct finding *finding)
{
    uint64_t count = clues->pair->shape->count, flipped = 0;
    long double noise = fminl(1, NOISE_MARGIN * noise_level(clues)), chance = 1;

    if (clues->mismatches > max_u64(A_FEW, min_u64(count / VALUES_PER_FLIP, MAX_BIT_FLIPS)) ||
        most_are_wrong(clues))
        return false;
    samples_foreach (sample, clues->wrong) {
        long double gap, window = noise * sample->limit;

        if (print_slack(clues, sample) > 0) /* A flip in the exponent scales the output's unit. */
            window += sample->golden_unit +
                      sample->actual_unit *
                          (sample->actual != 0 ? fabsl(sample->golden / sample->actual) : 1) +
                      native_step(clues, sample->golden);
        flipped |= UINT64_C(1) << nearest_flip(clues, sample, &gap);
        if (gap > window)
            return false;
        /* Amid noise, some flip comes close to any small error. */
        if (gap == 0 && (dtype_is_integer(clues->native) || sample->actual_unit == 0))
            chance = 0;
        chance *= fminl(1, FLIP_LUCK * window / sample_error(sample));
    }
    SAY(finding, "one bit from the golden (bit%s", PLURAL(__builtin_popcountll(flipped)));
    bool may_be_luck = dtype_is_integer(clues->native) && flipped < 1 << LOW_BITS &&
                       clues->mismatches <= A_HANDFUL;

    for (; flipped; flipped &= flipped - 1)
        SAY(finding, " %d%s", __builtin_ctzll(flipped), flipped & (flipped - 1) ? "," : ")");
    if (may_be_luck)
        SAY(finding, ", as a small miscount often is too");
    return chance < MAX_FLIP_CHANCE;
}
