/* How large the errors are. */
#include "compare/diagnosis/patterns.h"

enum {
    DECADES_WITHIN_LIMIT = 4 /* Chosen: a third of the histogram is for values that pass. */
};

static long double size_of(const struct sample *sample, bool absolute)
{
    if (!is_measured(sample))
        return INFINITY;
    return absolute ? sample_error(sample) : sample_error(sample) / sample->limit;
}

static uint64_t *bin_of(struct error_histogram *histogram, const struct sample *sample)
{
    if (!is_measured(sample) || sample->actual == sample->golden)
        return sample->wrong ? &histogram->unmeasured : &histogram->equal;

    long double decade = ceill(log10l(size_of(sample, histogram->absolute)));
    if (!histogram->absolute) /* Rounding must not move a value across the limit. */
        decade = sample->wrong ? fmaxl(decade, 1) : fminl(decade, 0);
    decade = fminl(fmaxl(decade - histogram->first_decade, 0), HISTOGRAM_DECADES - 1);
    return &histogram->decades[(int)decade];
}

/* Shares `total` out evenly among the samples that are wrong, or among those that are not. */
static void add_samples(struct error_histogram *histogram, const struct samples *samples,
                        bool wrong, uint64_t total)
{
    uint64_t left = 0;

    samples_foreach (sample, *samples)
        left += sample->wrong == wrong;
    samples_foreach (sample, *samples) {
        if (sample->wrong == wrong && left > 0) {
            uint64_t share = total / left--;

            *bin_of(histogram, sample) += share;
            total -= share;
        }
    }
}

static void find_worst(const struct clues *clues, struct diagnosis *diagnosis)
{
    bool absolute = diagnosis->histogram.absolute;

    while (diagnosis->worst_count < WORST_VALUES) {
        const struct sample *worst = NULL;

        samples_foreach (sample, clues->wrong) {
            bool listed = false;

            for (size_t i = 0; i < diagnosis->worst_count; i++)
                listed |= diagnosis->worst[i] == sample->index;
            if (!listed && (!worst || size_of(sample, absolute) > size_of(worst, absolute)))
                worst = sample;
        }
        if (!worst)
            return;
        diagnosis->worst[diagnosis->worst_count++] = worst->index;
    }
}

void sizes_describe(struct clues *clues, struct diagnosis *diagnosis)
{
    struct error_histogram *histogram = &diagnosis->histogram;
    struct tolerance widest = rule_widest(&clues->pair->rule);
    struct sample worst;

    if (!clues_read(clues, diagnosis->worst[0], &worst))
        return;
    histogram->absolute = tolerance_is_exact(&widest);
    histogram->first_decade = 1 - DECADES_WITHIN_LIMIT;
    if (histogram->absolute) {
        long double largest = is_measured(&worst) ? sample_error(&worst) : 0;

        samples_foreach (sample, clues->wrong)
            largest = fmaxl(largest, is_measured(sample) ? sample_error(sample) : 0);
        if (largest > 0 && isfinite(largest))
            histogram->first_decade = (int)ceill(log10l(largest)) - HISTOGRAM_DECADES + 1;
        if (dtype_is_integer(clues->native) && histogram->first_decade < 0)
            histogram->first_decade = 0;
    }
    add_samples(histogram, &clues->wrong, true, clues->mismatches);
    add_samples(histogram, &clues->any, false, clues->pair->shape->count - clues->mismatches);
    if (*bin_of(histogram, &worst) == 0)
        *bin_of(histogram, &worst) = 1;
    find_worst(clues, diagnosis);
}
