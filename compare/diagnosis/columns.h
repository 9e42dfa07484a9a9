/* In a table of text, each column is a quantity of its own and each row is one element. */
#ifndef COMPARE_DIAGNOSIS_COLUMNS_H
#define COMPARE_DIAGNOSIS_COLUMNS_H

#include "compare/scan/pair.h"

struct column_source {
    struct source source;
    struct field field;
    struct view table;
    uint64_t column, width;
};

/* Must not move once it is made. */
struct column_pair {
    struct pair pair;
    struct column_source golden, actual;
};

bool pair_is_table(const struct pair *pair);

/* One column of a table, under the table's rule. */
void column_pair_init(struct column_pair *own, const struct pair *table, uint64_t column);

#endif
