/* How library code reports failure: a status, and a sentence for the user. */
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

struct source;

struct error {
    const struct source *source; /* Whose read failed; NULL if none's. */
    char message[MESSAGE_SIZE];
};

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Adds to the string in `text`, a buffer of `size` bytes, cutting what does not fit. */
void append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3);

#define BAD_DATA(error, ...) (error_set(error, __VA_ARGS__), (enum status)STATUS_BAD_DATA)
#define TROUBLE(error, ...) (error_set(error, __VA_ARGS__), (enum status)STATUS_TROUBLE)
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
