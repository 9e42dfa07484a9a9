/* Says what an input holds, from its first bytes. Data files and logs are both known from here. */
#ifndef READERS_INPUT_SIGNATURE_H
#define READERS_INPUT_SIGNATURE_H

#include "readers/input/decompress.h"

/* A well-known format. One with neither a reader nor a codec is refused. */
struct signature {
    const char *name;          /* It completes "the file is ...". */
    const char *reader;        /* The name of its reader, or NULL. */
    const char *advice;        /* If it has no reader: how to get a file that can be read. */
    const struct codec *codec; /* What decompresses it, or NULL. */
    bool is_indirect;          /* The mark lies inside the file, so something may enclose it. */
};

/* NULL if the format is none that we know. */
const struct signature *input_signature(const struct input *input);

/* Whether it holds no control bytes but a terminal's, and begins as UTF-8 or nearly so. */
bool input_is_text(const struct input *input);

#endif
