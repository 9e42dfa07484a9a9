#include "compare/scan/tally.h"

#include <math.h>

bool tally_wants(const struct tally *tally, uint64_t index)
{
    return tally->first_count < FIRST_MISMATCHES || index < tally->first[FIRST_MISMATCHES - 1];
}

static void list_mismatch(struct tally *tally, uint64_t index)
{
    if (!tally_wants(tally, index))
        return;
    if (tally->first_count < FIRST_MISMATCHES)
        tally->first_count++;

    size_t at = tally->first_count - 1;
    for (; at > 0 && tally->first[at - 1] > index; at--)
        tally->first[at] = tally->first[at - 1];
    tally->first[at] = index;
}

static void count_unmeasured(struct tally *tally, uint64_t count, uint64_t first_index)
{
    if (count && (tally->unmeasured == 0 || first_index < tally->first_unmeasured))
        tally->first_unmeasured = first_index;
    tally->unmeasured += count;
}

bool tally_rank(struct tally *tally, uint64_t index, const struct value_result *result)
{
    bool is_largest = false;

    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        if (record_is_beaten(&tally->largest[measure], result->keys[measure], index)) {
            tally->largest[measure] =
                (struct record){result->keys[measure], index, result->errors[measure]};
            is_largest = true;
        }
    }
    return is_largest;
}

bool tally_add(struct tally *tally, uint64_t index, const struct value_result *result)
{
    if (result->wrong) {
        tally->mismatches++;
        list_mismatch(tally, index);
        count_unmeasured(tally, !result->measured, index);
    }
    tally->squares += result->errors[MEASURE_ABS] * result->errors[MEASURE_ABS];
    return tally_rank(tally, index, result);
}

void tally_merge(struct tally *into, const struct tally *from)
{
    into->compared += from->compared;
    into->mismatches += from->mismatches;
    into->squares += from->squares;
    count_unmeasured(into, from->unmeasured, from->first_unmeasured);
    for (size_t i = 0; i < from->first_count; i++)
        list_mismatch(into, from->first[i]);
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        const struct record *record = &from->largest[measure];

        if (record_is_beaten(&into->largest[measure], record->key, record->index))
            into->largest[measure] = *record;
    }
}

bool tally_worst(const struct tally *tally, bool exact, uint64_t *index)
{
    /* With no tolerance every mismatch is infinitely far out, so size tells them apart. */
    const struct record *record = &tally->largest[exact ? MEASURE_ABS : MEASURE_SHARE];

    if (tally->unmeasured)
        *index = tally->first_unmeasured;
    else
        *index = record->key ? record->index : tally->first[0];
    return tally->mismatches || record->key;
}

long double tally_rms(const struct tally *tally)
{
    return tally->compared ? sqrtl(tally->squares / (long double)tally->compared) : 0;
}
