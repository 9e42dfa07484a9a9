/* Commands for people to paste into a shell. */
#ifndef DRIVER_SYSTEM_SHELL_H
#define DRIVER_SYSTEM_SHELL_H

#include <stddef.h>

/* The word, quoted if it needs to be. */
const char *shell_word(const char *word);

/* "simverify" and then the words, quoted where they need it. Skips NULL words. Kept. */
const char *simverify_line(const char *const words[], size_t count);

#endif
