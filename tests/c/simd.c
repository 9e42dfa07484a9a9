/*
 * Holds every vector loop, thread count and batch shape against the scalar rule on one thread.
 * Usage: simd [ROUNDS]. Prints the instruction sets that it ran.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compare/model/source.h"
#include "compare/model/value.h"
#include "compare/scan/pair.h"
#include "compare/simd/simd.h"

enum {
    MAX_VALUES = 150000
};

struct trial {
    enum dtype types[2];
    uint64_t values[2][MAX_VALUES];
    uint64_t dims[2], chunk[2];
    struct zone zone;
    struct rule rule;
    bool is_complex;
};

struct result {
    struct tally tally;
    long double peak;
    uint64_t visited; /* A hash of the mismatches' indices, in the order given. */
};

static uint64_t random_state;

static uint64_t random_bits(void)
{
    uint64_t bits = random_state += UINT64_C(0x9E3779B97F4A7C15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static uint64_t below(uint64_t limit)
{
    return random_bits() % limit;
}

static uint64_t special_bits(enum dtype type)
{
    uint64_t sign = UINT64_C(1) << (8 * dtypes[type].size - 1);
    uint64_t hidden = UINT64_C(1) << dtypes[type].fraction_bits;
    const uint64_t magnitudes[] = {
        0, 1, hidden - 1, hidden, sign - hidden - 1, sign - hidden, sign - hidden + 1, sign - 1};

    return magnitudes[below(COUNT_OF(magnitudes))] | (below(2) ? sign : 0);
}

/* Numbers near 1, or small integers. */
static uint64_t ordinary_bits(enum dtype type)
{
    const struct dtype_info *info = &dtypes[type];

    if (dtype_is_integer(type))
        return below(200) - (dtype_is_signed_integer(type) ? 100 : 0);

    uint64_t exponent = (uint64_t)-info->min_exponent + below(3);
    return below(2) << (8 * info->size - 1) | exponent << info->fraction_bits |
           below(UINT64_C(1) << info->fraction_bits);
}

/* The bits of a value of `type` close to `number`. */
static uint64_t nearest_bits(enum dtype type, long double number)
{
    if (dtype_is_integer(type))
        return number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
    if (!isfinite(number))
        return special_bits(type);
    return value_ulps(type, 0, number) | (uint64_t)(number < 0) << (8 * dtypes[type].size - 1);
}

static void fill(struct trial *trial)
{
    static const uint64_t rarities[] = {1, 40, 3000, UINT64_MAX};
    uint64_t wild = rarities[below(4)], special = rarities[below(4)], moved = rarities[below(3)];
    uint64_t reach = UINT64_C(1) << below(2) * below(26);

    for (size_t at = 0; at < trial->dims[0] * trial->dims[1]; at++) {
        uint64_t golden = !below(special) ? special_bits(trial->types[0])
                          : !below(wild)  ? random_bits()
                                          : ordinary_bits(trial->types[0]);
        uint64_t actual = trial->types[0] == trial->types[1]
                              ? golden
                              : nearest_bits(trial->types[1], value_load(trial->types[0], &golden));

        if (!below(moved))
            actual += below(2 * reach + 1) - reach;
        if (!below(special) && below(2))
            actual = special_bits(trial->types[1]);
        memcpy((char *)trial->values[0] + at * dtypes[trial->types[0]].size, &golden,
               dtypes[trial->types[0]].size);
        memcpy((char *)trial->values[1] + at * dtypes[trial->types[1]].size, &actual,
               dtypes[trial->types[1]].size);
    }
}

/* Often exactly one of the trial's own errors, so that values fall right on the bound. */
static double random_bound(const struct trial *trial, bool relative)
{
    size_t at = below(trial->dims[0] * trial->dims[1]);
    long double golden =
        value_load(trial->types[0], dtype_at(trial->types[0], trial->values[0], at));
    long double actual =
        value_load(trial->types[1], dtype_at(trial->types[1], trial->values[1], at));
    double bound = (double)fabsl((actual - golden) / (relative ? golden : 1));

    if (below(3))
        return 0;
    if (!below(12))
        return ldexp(1, (int)below(2098) - 1074);
    return below(2) && isfinite(bound) ? bound : ldexp(1 + (double)below(4), 4 - (int)below(56));
}

static struct tolerance random_tolerance(const struct trial *trial)
{
    return (struct tolerance){.abs = random_bound(trial, false),
                              .rel = random_bound(trial, true),
                              .peak = below(3) ? 0 : random_bound(trial, true),
                              .ulp =
                                  below(4) ? 0 : (double)(1 + below(UINT64_C(1) << below(4) * 11)),
                              .atol = below(2) ? 0 : random_bound(trial, false),
                              .rtol = below(2) ? 0 : random_bound(trial, true)};
}

static void invent(struct trial *trial, uint64_t seed)
{
    random_state = seed;
    trial->types[0] = trial->types[1] = (enum dtype)(seed % DTYPE_BINARY_COUNT);
    while (!below(4) || dtype_is_integer(trial->types[0]) != dtype_is_integer(trial->types[1]))
        trial->types[1] = (enum dtype)below(DTYPE_BINARY_COUNT);
    trial->dims[0] = 1 + below(below(40) ? 3 : 50);
    trial->dims[1] = 1 + below(below(4) ? 3000 : 40);
    trial->chunk[0] = 20 + below(30);
    trial->chunk[1] = 300 + below(900);
    fill(trial);
    trial->zone = (struct zone){below(2000), 2000 + below(2000), random_tolerance(trial)};
    trial->rule = (struct rule){random_tolerance(trial), &trial->zone, !below(5),
                                .strict = {!below(8), !below(8), !below(8)}};
    trial->is_complex = dtype_is_float(trial->types[0]) && !below(4);
    if (trial->is_complex) {
        trial->dims[0] = (trial->dims[0] * trial->dims[1] + 1) / 2;
        trial->dims[1] = 2;
        trial->zone.first &= ~UINT64_C(1);
        trial->zone.last |= 1;
        if (below(4))
            trial->rule.tolerance = (struct tolerance){.atol = random_bound(trial, false) * 4,
                                                       .rtol = ldexp(1, 2 - (int)below(30))};
    }
}

static bool hash_mismatch(void *context, uint64_t index, const void *golden, const void *actual)
{
    uint64_t *hash = context;

    (void)golden, (void)actual;
    *hash = *hash * 1000003 + index + 1;
    return true;
}

static bool kept_right_values(const struct trial *trial, const struct record *record)
{
    const uint64_t kept[] = {record->golden, record->actual};

    for (int side = 0; record->has_values && side < 2; side++)
        if (memcmp(&kept[side], dtype_at(trial->types[side], trial->values[side], record->index),
                   dtypes[trial->types[side]].size) != 0)
            return false;
    return record->has_values || !record->key || trial->is_complex;
}

static struct result run(const struct trial *trial, const struct engine *engine, bool chunked)
{
    struct source *source = memory_source_new("trial");
    struct field fields[2];
    struct result result = {0};
    struct error error;

    for (int side = 0; side < 2; side++) {
        fields[side] = (struct field){.name = "x",
                                      .type = trial->types[side],
                                      .detail = trial->values[side],
                                      .is_complex = trial->is_complex,
                                      .chunk = chunked ? trial->chunk : NULL};
        shape_init(&fields[side].shape, 2, trial->dims);
    }

    struct pair pair = {{source, &fields[0]}, {source, &fields[1]}, &fields[0].shape, trial->rule};
    if (pair_survey(&pair, engine, &error) != STATUS_OK ||
        pair_tally(&pair, engine, &result.tally, &error) != STATUS_OK ||
        pair_each_mismatch(&pair, engine, hash_mismatch, &result.visited, &error) != STATUS_OK) {
        puts(error.message);
        exit(1);
    }
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        if (!kept_right_values(trial, &result.tally.largest[measure])) {
            printf("%s kept the wrong values for a largest error\n", engine->simd->name);
            exit(1);
        }
    }
    result.peak = pair.scale.peak;
    source_close(source);
    return result;
}

static const char *difference(const struct result *scalar, const struct result *fast)
{
    const struct tally *expected = &scalar->tally, *found = &fast->tally;

    if (expected->compared != found->compared || expected->mismatches != found->mismatches ||
        expected->unmeasured != found->unmeasured)
        return "the counts";
    if (expected->first_unmeasured != found->first_unmeasured ||
        memcmp(expected->first, found->first, sizeof found->first) != 0)
        return "the first mismatches";
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        if (expected->largest[measure].index != found->largest[measure].index ||
            expected->largest[measure].error != found->largest[measure].error)
            return "the largest errors";
    if (fabsl(tally_rms(expected) - tally_rms(found)) > 1e-5 * tally_rms(expected))
        return "the RMS errors";
    return scalar->peak != fast->peak         ? "the peaks"
           : scalar->visited != fast->visited ? "the lists of mismatches"
                                              : NULL;
}

int main(int argc, char **argv)
{
    static struct trial trial;
    uint64_t rounds = argc > 1 ? strtoull(argv[1], NULL, 10) : 1500, passes = 0;
    const struct simd *simd;

    for (uint64_t seed = 0; seed < rounds; seed++) {
        invent(&trial, seed);

        struct result scalar = run(&trial, &(struct engine){simd_find("scalar"), 1}, false);
        passes += scalar.tally.mismatches == 0;
        for (size_t i = 0; simd_available(i + 1); i++) {
            struct engine engine = {simd_available(i), 1 + (int)below(3)};
            struct result fast = run(&trial, &engine, below(2));
            const char *problem = difference(&scalar, &fast);

            if (problem) {
                printf("seed %" PRIu64 ", %s against %s: %s differ on %s\n", seed,
                       dtypes[trial.types[0]].name, dtypes[trial.types[1]].name, problem,
                       engine.simd->name);
                return 1;
            }
        }
    }
    printf("%" PRIu64 " of %" PRIu64 " trials had no mismatch; agreed:", passes, rounds);
    for (size_t i = 0; (simd = simd_available(i)); i++)
        printf(" %s", simd->name);
    putchar('\n');
    return passes == 0 || passes == rounds;
}
