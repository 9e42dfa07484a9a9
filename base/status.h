/*
 * base/ holds what every other folder needs: errors, arenas, the map and the atomic save. It
 * depends on nothing.
 *
 * A function that can fail returns an `enum status` and fills in a `struct error`, with a cause and
 * a sentence for the user. TRY passes a failure on:
 *
 *     TRY(input_read(input, 0, header, sizeof header, error));
 *     if (header[0] != 'P')
 *         return BAD_DATA(error, "%s: expected an image", input->path);
 */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

#include <stddef.h>

enum status {
    STATUS_OK,
    STATUS_BAD_DATA, /* A source is at fault. Its side decides between "fail" and "error". */
    STATUS_TROUBLE,  /* The request is bad or the tool cannot work: always "error". */
    STATUS_TOO_BIG,  /* From a read: ask again for fewer values. */
    STATUS_STOP,     /* Inside a scan: its visitor has seen enough. */
};

enum {
    MESSAGE_SIZE = 2048
};

/* Why something did not pass. Reports print its name, and group failures by it. */
enum cause {
    CAUSE_NONE,
    /* The output is at fault. */
    CAUSE_MISSING,   /* It, or a file that it takes values from, is absent or empty. */
    CAUSE_STALE,     /* It is left from an earlier run. */
    CAUSE_MALFORMED, /* It cannot be read whole. */
    CAUSE_STRUCTURE, /* Fields, shapes or type classes differ. */
    CAUSE_VALUES,    /* Some values are beyond their limit. */
    CAUSE_SUM,       /* Each value is within its limit, but a bound on the whole field is not. */
    /* The run is at fault. */
    CAUSE_STOPPED_EARLY,
    CAUSE_DEADLOCK,
    CAUSE_CRASHED,
    CAUSE_SELF_CHECK_FAILED,
    CAUSE_NO_SELF_CHECK, /* The success line that the entry needs is absent. */
    /* Nothing can be said. */
    CAUSE_BAD_GOLDEN,
    CAUSE_SETUP, /* The request is bad, or the tool could not work. */
    CAUSE_COUNT
};

extern const char *const cause_names[CAUSE_COUNT];

struct source;

struct error {
    enum cause cause;
    const struct source *source; /* Whose read failed; NULL if none's. */
    char message[MESSAGE_SIZE];
};

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

void error_set(struct error *error, enum cause cause, const char *format, ...) PRINTF_LIKE(3);

/* Adds to the string in `text`, a buffer of `size` bytes, cutting what does not fit. */
void append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3);

/* Each fills in the error and gives its status. */
#define FAULT(error, cause, ...)                                                                   \
    (error_set(error, cause, __VA_ARGS__), (enum status)STATUS_BAD_DATA)
#define BAD_DATA(error, ...) FAULT(error, CAUSE_MALFORMED, __VA_ARGS__)
#define TROUBLE(error, ...)                                                                        \
    (error_set(error, CAUSE_SETUP, __VA_ARGS__), (enum status)STATUS_TROUBLE)
#define NO_MEMORY(error) TROUBLE(error, "out of memory")

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        enum status tried = (call);                                                                \
        if (tried != STATUS_OK)                                                                    \
            return tried;                                                                          \
    } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PLURAL(count) ((count) == 1 ? "" : "s")

#endif
