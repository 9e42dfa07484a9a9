#include "driver/options/spelling.h"

#include <ctype.h>
#include <string.h>

#include "compare/model/shape.h"

/* Levenshtein distance, ignoring letter case. Only the start of a long word counts. */
static size_t edit_distance(const char *word, const char *candidate)
{
    enum {
        LONGEST = 64
    };
    size_t row[LONGEST + 1], length = strnlen(word, LONGEST);

    for (size_t at = 0; at <= length; at++)
        row[at] = at;
    for (; *candidate; candidate++) {
        size_t diagonal = row[0]++;

        for (size_t at = 1; at <= length; at++) {
            size_t replaced = diagonal + (tolower((unsigned char)word[at - 1]) !=
                                          tolower((unsigned char)*candidate));

            diagonal = row[at];
            row[at] = min_u64(replaced, min_u64(row[at], row[at - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t distance = 2 * edit_distance(suggestion->word, candidate);

    /* "absolute" means "abs", and "mri-q" means "parboil/mri-q", however many letters differ. */
    if (distance > 3 && strlen(suggestion->word) > 2 &&
        (strcasestr(candidate, suggestion->word) ||
         strcasestr(suggestion->word, candidate) == suggestion->word))
        distance = 3;
    if (!suggestion->best || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
