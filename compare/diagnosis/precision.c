/* Values that kept too few mantissa bits. */
#include "compare/diagnosis/patterns.h"

enum {
    MAX_BITS = 48, /* Chosen: within 4 bits of a double's 52, ordinary rounding looks the same. */
    /* The rest are for values that were rounded at every step of a long sum. */
    ACCUMULATED_BITS = 8,  /* Derived: 2^16 steps of random rounding lose 8 more bits. */
    MIN_LOST_BITS = 3,     /* Chosen: fewer zeros end a mantissa often enough by chance. */
    MIN_WRONG_PERCENT = 1, /* Chosen: such rounding reaches most values, not a rare few. */
};

/* Chosen: a relative error above this is no longer "near", however few bits are left. */
static const long double MAX_NEAR = 0.125L;
/* Chosen: this share of the goldens must have more bits. Some are short by chance. */
static const double MIN_LONGER = 0.75;

typedef bool bits_test(const struct sample *sample, int bits);

/* The step between numbers of this size that have `bits` mantissa bits. */
static long double step_at(long double number, int bits)
{
    return number == 0 ? 0 : ldexpl(1, ilogbl(number) - bits);
}

static long double shorten(long double number, int bits, long double (*to_whole)(long double))
{
    long double step = step_at(number, bits);

    return step > 0 ? to_whole(number / step) * step : 0;
}

/* `unit` is that of the last printed digit, which hides steps finer than itself. */
static bool has_only(int bits, long double number, double unit)
{
    return is_within(shorten(number, bits, rintl), number, unit / 2);
}

static bool is_truncated(const struct sample *sample, int bits)
{
    return is_within(shorten(sample->golden, bits, truncl), sample->actual, sample->limit);
}

static bool is_rounded(const struct sample *sample, int bits)
{
    return is_within(shorten(sample->golden, bits, rintl), sample->actual, sample->limit);
}

static bool is_short(const struct sample *sample, int bits)
{
    return has_only(bits, sample->actual, sample->actual_unit);
}

/* Noise before the rounding can send a value to the next step. */
static bool is_short_and_near(const struct sample *sample, int bits)
{
    const struct dtype_info *half = &dtypes[DTYPE_F16];
    long double step = step_at(sample->golden, bits);

    if (bits == half->fraction_bits) /* Small values lose more bits in half precision. */
        step = fmaxl(step, ldexpl(1, half->min_exponent - bits));
    return is_short(sample, bits) &&
           is_within(sample->golden, sample->actual, step + sample->limit + sample->actual_unit);
}

static bool nearly_all_pass(const struct clues *clues, bits_test *test, int bits,
                            struct finding *finding)
{
    finding->fitting = finding->tried;
    samples_foreach (sample, clues->wrong) {
        finding->fitting -= !is_measured(sample) || !test(sample, bits);
        if (!nearly_all(finding))
            return false;
    }
    return true;
}

/*
 * Short outputs mean nothing if the goldens are as short, as whole numbers and halves are. Nor do
 * they if it is the same few numbers again and again.
 */
static bool golden_is_longer(const struct clues *clues, int bits)
{
    size_t longer = 0;

    samples_foreach (sample, clues->wrong)
        longer += is_measured(sample) && !has_only(bits, sample->golden, sample->golden_unit);
    return clues->wrong_goldens.distinct > A_FEW_IN_TINY_FIELD &&
           (double)longer >= MIN_LONGER * (double)clues->wrong.count;
}

bool find_precision(struct clues *clues, struct finding *finding)
{
    static bits_test *const tests[] = {is_short_and_near, is_truncated, is_rounded};

    for (size_t test = 0; more_than_a_few(clues) && test < COUNT_OF(tests); test++) {
        for (int bits = 1; bits <= MAX_BITS; bits++) {
            if (nearly_all_pass(clues, tests[test], bits, finding) &&
                golden_is_longer(clues, bits)) {
                SAY(finding, "the golden's with only %d mantissa bit%s", bits, PLURAL(bits));
                return true;
            }
        }
    }
    return false;
}

bool find_accumulated_rounding(struct clues *clues, struct finding *finding)
{
    int native_bits = dtypes[clues->native].fraction_bits, bits = 1;
    size_t near = 0;

    if (!more_than_a_few(clues) ||
        clues->mismatches < clues->pair->shape->count / (100 / MIN_WRONG_PERCENT))
        return false;
    while (bits < native_bits && !nearly_all_pass(clues, is_short, bits, finding))
        bits++;

    long double reach = fminl(MAX_NEAR, ldexpl(1, ACCUMULATED_BITS - bits));
    samples_foreach (sample, clues->wrong)
        near += sample_error(sample) <= reach * fabsl(sample->golden);
    SAY(finding,
        "near the golden's but have only %d mantissa bits, as if every step had been rounded to "
        "that",
        bits);
    return bits + MIN_LOST_BITS <= native_bits && 2 * near > clues->wrong.count &&
           golden_is_longer(clues, bits);
}
