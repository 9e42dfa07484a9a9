/* One value of a pair, spelled out so that a person can check it. */
#ifndef COMPARE_SCAN_EXAMPLE_H
#define COMPARE_SCAN_EXAMPLE_H

#include "compare/model/value.h"
#include "compare/scan/pair.h"

struct example {
    uint64_t index;
    char place[PLACE_SIZE]; /* In the output. */
    char golden[VALUE_TEXT_SIZE], actual[VALUE_TEXT_SIZE];
    struct value_result result;
    long double limit; /* NaN unless the value is one measured number. */
    bool by_modulus;   /* The limit and the absolute error are those of its complex number. */
};

/* `tally` is the pair's. A value that it has kept is not read again. */
enum status example_read(const struct pair *pair, const struct tally *tally, uint64_t index,
                         struct example *example, struct error *error);

/* Adds, for example, "[7]: golden 1, output 1.5, error 0.5, limit 0.01". */
void example_append(const struct example *example, char *text, size_t size);

#endif
