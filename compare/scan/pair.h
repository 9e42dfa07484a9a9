/* A golden field, the output's field of the same shape, and the rule between them. */
#ifndef COMPARE_SCAN_PAIR_H
#define COMPARE_SCAN_PAIR_H

#include "compare/rule/modulus.h"
#include "compare/scan/scan.h"
#include "compare/scan/tally.h"

struct pair {
    struct view golden, actual;
    const struct shape *shape;
    struct rule rule;
    struct field_scale scale; /* Set by pair_survey, */
    bool has_shared_peak;     /* unless this says that the caller sets its peak afterwards. */
};

/* Reads what the rule must know beforehand, if anything: the peak and the printed precision. */
enum status pair_survey(struct pair *pair, const struct engine *engine, struct error *error);

/* Judges every value. */
enum status pair_tally(const struct pair *pair, const struct engine *engine, struct tally *tally,
                       struct error *error);

/* The same for those of `count` pairs that have a shape, in as few passes as storage allows. */
enum status pairs_survey(struct pair *pairs, size_t count, const struct engine *engine,
                         struct error *error);
enum status pairs_tally(const struct pair *pairs, size_t count, const struct engine *engine,
                        struct tally *tallies, struct error *error);

/* Gets a mismatch's two values, valid during the call, and returns whether to go on. */
typedef bool mismatch_visitor(void *context, uint64_t index, const void *golden,
                              const void *actual);

/* Visits every mismatch in index order. */
enum status pair_each_mismatch(const struct pair *pair, const struct engine *engine,
                               mismatch_visitor *visit, void *context, struct error *error);

/* A scan of both sides, for the functions below. */
struct scan pair_scan(const struct pair *pair, bool (*visit)(void *, const struct batch *),
                      void *context);

/* Sets `wrong[i]` to not 0 for each mismatch among the batch's values from `offset` on. */
void pair_mark(const struct pair *pair, const struct engine *engine, const struct batch *batch,
               size_t offset, size_t count, uint8_t *wrong);

/* The judge of value `index`. Returns how many values from there on it also serves. */
uint64_t pair_judge_at(const struct pair *pair, uint64_t index, struct judge *judge);

/* 2 if the values are the parts of complex numbers, and else 1. A batch never splits a number. */
static inline size_t pair_parts(const struct pair *pair)
{
    bool is_complex = pair->golden.field->is_complex || pair->actual.field->is_complex;

    return is_complex && pair->golden.field->type != DTYPE_SEQUENCE && pair->shape->rank &&
                   pair->shape->dims[pair->shape->rank - 1] == 2
               ? 2
               : 1;
}

/* Whether the values that `judge` serves go by modulus_judge, in place of pair_judge_value. */
static inline bool pair_by_modulus(const struct pair *pair, const struct judge *judge,
                                   struct modulus *modulus)
{
    return pair_parts(pair) == 2 && modulus_init(modulus, judge);
}

/* judge_value for any type. A sequence is as wrong as its worst item; `item` is the first wrong. */
void pair_judge_value(const struct pair *pair, const struct judge *judge, const void *golden,
                      const void *actual, struct value_result *result, size_t *item);

#endif
