/*
 * Holds the screen and the skim to the scalar rule, one pair of values at a time: all 65,536 pairs
 * of each 8-bit type, and for wider types the pairs that come closest to each limit.
 * Usage: pairs [ROUNDS].
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compare/model/mix.h"
#include "compare/model/shape.h"
#include "compare/model/value.h"
#include "compare/simd/span.h"

enum {
    LEADERS = 3,
    NEAR_PAIRS = 3000,
    MAX_SETS = 3
};

struct trial {
    enum dtype type;
    struct judge judge;
    uint64_t leaders[LEADERS][2]; /* The pairs that set the largest errors. */
    uint64_t keys[MEASURE_COUNT];
    double largest_gap;
    struct screener screeners[MAX_SETS];
    struct skim_limits skims[MAX_SETS];
    bool can_skim[MAX_SETS];
};

static uint64_t draws, skimmed[DTYPE_COUNT], skimmed_ties[DTYPE_COUNT];

static uint64_t below(uint64_t limit)
{
    return mix_bits(draws++) % limit;
}

static uint64_t nudged(uint64_t bits, uint64_t reach)
{
    return bits + below(2 * reach + 1) - reach;
}

/* A golden that is ordinary, next to zero or anything at all, and an output near it. */
static void draw_pair(enum dtype type, uint64_t pair[2])
{
    const struct dtype_info *info = &dtypes[type];
    uint64_t sign = UINT64_C(1) << (8 * info->size - 1);
    uint64_t ordinary = dtype_is_integer(type)
                            ? mix_bits(draws++) >> below(64)
                            : ((uint64_t)-info->min_exponent << info->fraction_bits) +
                                  below(UINT64_C(4) << info->fraction_bits);

    pair[0] = below(4) ? ordinary : below(2) ? below(5) : mix_bits(draws++);
    pair[0] ^= below(2) * sign;
    pair[1] = nudged(pair[0], below(3) ? 3 : UINT64_C(1) << below(6 * info->size));
    pair[1] ^= below(16) ? 0 : sign;
}

/* Often just what the first leader needs, so that values fall right on the bound. */
static double draw_bound(long double needed)
{
    static const double factors[] = {1, 1, 0.5, 1.0000001, 1.7, 3, 1000};

    return (double)fminl(needed * factors[below(COUNT_OF(factors))], 1e20L);
}

static void invent(struct trial *trial, enum dtype type, uint64_t round)
{
    static const unsigned mixes[] = {1, 2, 4, 8 | 16, 1 | 2, 16, 1 | 4, 2 | 4, 1 | 2 | 8 | 16, 8};
    unsigned mix = mixes[round % COUNT_OF(mixes)];
    struct value_result first;

    *trial = (struct trial){.type = type};
    judge_init(&trial->judge, type, type, &(struct tolerance){0}, (struct strictness){0},
               &(struct field_scale){0});
    do {
        for (int i = 0; i < LEADERS; i++)
            draw_pair(type, trial->leaders[i]);
        judge_value(&trial->judge, &trial->leaders[0][0], &trial->leaders[0][1], &first);
    } while (first.errors[MEASURE_REL] == 0);

    const long double *errors = first.errors;
    const struct tolerance tolerance = {
        .abs = mix & 1 ? draw_bound(errors[MEASURE_ABS]) : 0,
        .rel = mix & 2 ? draw_bound(errors[MEASURE_REL]) : 0,
        .ulp = mix & 4 ? ceil(fmin(draw_bound(errors[MEASURE_ULP]), 0x1p53)) : 0,
        .atol = mix & 8 ? draw_bound(errors[MEASURE_ABS] / 2) : 0,
        .rtol = mix & 16 ? draw_bound(errors[MEASURE_REL] / 2) : 0};
    judge_init(&trial->judge, type, type, &tolerance,
               (struct strictness){!below(8), !below(12), !below(8)}, &(struct field_scale){0});
    for (uint64_t i = 0, count = 1 + below(LEADERS); i < count; i++) {
        judge_value(&trial->judge, &trial->leaders[i][0], &trial->leaders[i][1], &first);
        trial->largest_gap = fmax(trial->largest_gap, (double)first.errors[MEASURE_ABS]);
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            trial->keys[measure] = max_u64(trial->keys[measure], first.keys[measure]);
    }
    for (size_t i = 0; simd_available(i + 1); i++) {
        trial->screeners[i] = screener_for(&trial->judge, simd_available(i));
        trial->can_skim[i] = skim_prepare(&trial->screeners[i], trial->keys, &trial->skims[i]);
    }
}

/* Next to the largest gap, the squares of much smaller ones may underflow. */
static bool square_agrees(double found, long double gap, double largest_gap)
{
    return fabsl(found - gap * gap) <= 1e-6L * gap * gap + 1e-12L * largest_gap * largest_gap;
}

static const char *check_set(struct trial *trial, size_t set, const void *golden,
                             const void *actual, size_t place, const struct value_result *exact)
{
    size_t size = dtypes[trial->type].size, start = place - place % SIMD_MULTIPLE;
    long double gap = exact->errors[MEASURE_ABS];
    struct span_result span;
    double squares;

    if (span_screen(&trial->screeners[set], (const char *)golden + start * size,
                    (const char *)actual + start * size, SIMD_MULTIPLE, &span, NULL) &&
        (span.wrong != exact->wrong || memcmp(span.keys, exact->keys, sizeof span.keys) != 0 ||
         !square_agrees(span.squares, gap, 0)))
        return "the screen disagrees";
    if (!trial->can_skim[set] || !skim_run(&trial->screeners[set], &trial->skims[set], golden,
                                           actual, SKIM_MULTIPLE, &squares))
        return NULL;
    skimmed[trial->type] += gap > 0;
    skimmed_ties[trial->type] += gap > 0 && exact->keys[MEASURE_REL] == trial->keys[MEASURE_REL];
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (exact->keys[measure] > trial->keys[measure])
            return "the skim missed a new largest error";
    return exact->wrong                                       ? "the skim passed a wrong value"
           : !square_agrees(squares, gap, trial->largest_gap) ? "the skim's square is wrong"
                                                              : NULL;
}

/* The pair stands at a random place among zeros. */
static void check_pair(struct trial *trial, uint64_t golden, uint64_t actual)
{
    uint64_t sides[2][SKIM_MULTIPLE] = {{0}};
    size_t size = dtypes[trial->type].size, place = below(SKIM_MULTIPLE);
    struct value_result exact;
    char rule[RULE_TEXT_SIZE];

    memcpy((char *)sides[0] + place * size, &golden, size);
    memcpy((char *)sides[1] + place * size, &actual, size);
    judge_value(&trial->judge, (char *)sides[0] + place * size, (char *)sides[1] + place * size,
                &exact);
    for (size_t set = 0; simd_available(set + 1); set++) {
        const char *problem = check_set(trial, set, sides[0], sides[1], place, &exact);

        if (!problem)
            continue;
        rule_format(&(struct rule){trial->judge.tolerance}, rule);
        printf("%s, %s, %s: %s at %" PRIx64 " against %" PRIx64 "\n", simd_available(set)->name,
               dtypes[trial->type].name, rule, problem, golden, actual);
        exit(1);
    }
}

/* The longest run of the largest gaps gives the largest sums that a lane must hold. */
static void check_full_run(struct trial *trial, const uint64_t leader[2])
{
    static uint64_t sides[2][SKIM_BYTES / sizeof(uint64_t)];
    size_t size = dtypes[trial->type].size, count = SKIM_BYTES / size;
    struct value_result exact;
    double squares;

    for (size_t at = 0; at < 2 * count; at++)
        memcpy((char *)sides[at % 2] + at / 2 * size, &leader[at % 2], size);
    judge_value(&trial->judge, sides[0], sides[1], &exact);

    long double sum = exact.errors[MEASURE_ABS] * exact.errors[MEASURE_ABS] * (long double)count;
    for (size_t set = 0; simd_available(set + 1); set++) {
        if (trial->can_skim[set] &&
            skim_run(&trial->screeners[set], &trial->skims[set], sides[0], sides[1], count,
                     &squares) &&
            fabsl(squares - sum) > 2e-5L * sum + 1e-9L * powl(trial->largest_gap, 2)) {
            printf("%s, %s: a full run sums to %g, not %Lg\n", simd_available(set)->name,
                   dtypes[trial->type].name, squares, sum);
            exit(1);
        }
    }
}

/* Moves a leader a little, or to another scale at which its relative error is about the same. */
static void check_near_leader(struct trial *trial)
{
    const uint64_t *leader = trial->leaders[below(LEADERS)];
    int fraction_bits = dtypes[trial->type].fraction_bits;
    uint64_t move = below(2) ? nudged(0, 2) : 0, factor = 1, other[2];

    if (below(2) && fraction_bits)
        move += nudged(0, UINT64_C(1) << below(12)) << fraction_bits;
    else if (below(2))
        factor += below(9);
    check_pair(trial, factor * leader[0] + move, factor * leader[1] + move + nudged(0, below(2)));
    /* Here an integer's skim changes from one loop to the other. */
    other[0] = nudged(trial->skims[0].safe_golden, 2) * (below(2) ? 1 : UINT64_MAX);
    check_pair(trial, other[0], other[0] + nudged(trial->skims[0].ulps, 1));
    draw_pair(trial->type, other);
    check_pair(trial, other[0], other[1]);
}

int main(int argc, char **argv)
{
    static struct trial trial;
    uint64_t rounds = argc > 1 ? strtoull(argv[1], NULL, 10) : 10;

    for (enum dtype type = 0; type < DTYPE_BINARY_COUNT; type++) {
        bool is_byte = dtypes[type].size == 1;

        for (uint64_t round = 0; round < rounds * (is_byte ? 1 : 4); round++) {
            invent(&trial, type, round);
            for (int i = 0; i < LEADERS; i++)
                check_full_run(&trial, trial.leaders[i]);
            for (uint64_t pair = 0; is_byte && pair < 65536; pair++)
                check_pair(&trial, pair >> 8, pair & 0xFF);
            for (int pair = 0; !is_byte && pair < NEAR_PAIRS; pair++)
                check_near_leader(&trial);
        }
        printf("%s: %" PRIu64 " pairs were skimmed, %" PRIu64 " of them tied\n", dtypes[type].name,
               skimmed[type], skimmed_ties[type]);
        if (simd_available(0)->types[type]->skim && !skimmed_ties[type])
            return 1;
    }
    return 0;
}
