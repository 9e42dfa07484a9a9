/* Follows shell code, to tell how the shell would read a variable at each point of it. */
#ifndef DRIVER_MANIFEST_SHELL_CONTEXT_H
#define DRIVER_MANIFEST_SHELL_CONTEXT_H

#include "base/strings.h"

enum shell_context {
    IN_CODE,
    IN_CASE,
    IN_BACKQUOTES,
    IN_DOUBLE_QUOTES,
    IN_SINGLE_QUOTES,
    IN_ARITHMETIC,
    IN_COMMENT,
    IN_DOCUMENT,
    IN_QUOTED_DOCUMENT
};

/* Zero-initialise, then set `code`. */
struct shell_reader {
    const char *code;
    unsigned char *open; /* Contexts, the innermost last. */
    size_t depth;
    struct strings documents; /* What follows each "<<", in order. */
    size_t documents_ended;
};

enum shell_context shell_context(const struct shell_reader *reader);

/* Takes in the syntax at `at`, a place in the code. Returns how many bytes that covers. */
size_t shell_advance(struct shell_reader *reader, const char *at);

#endif
