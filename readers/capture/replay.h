/*
 * The device's memory at any time of a recording. We keep one copy of each page that is in use, and
 * move it forwards or backwards: a difference is an XOR, so applying it again undoes it.
 */
#ifndef READERS_CAPTURE_REPLAY_H
#define READERS_CAPTURE_REPLAY_H

#include <pthread.h>

#include "readers/capture/recording.h"

/* One page of a buffer at one time. */
struct moment {
    uint64_t time, page;
    uint32_t buffer;
};

/* A thread's own room for decompressing. */
struct unpacker;
struct unpacker *unpacker_new(void);
void unpacker_free(struct unpacker *unpacker); /* Accepts NULL. */

/* Any number of threads may use it at once. */
struct replay {
    const struct recording *recording;
    struct kept_page *pages; /* At the position of each page's first change. */
    size_t frees_done;
    pthread_mutex_t lock;
};

enum status replay_begin(struct replay *replay, const struct recording *recording,
                         struct error *error);
void replay_end(struct replay *replay); /* Accepts a zeroed one. */

/* A buffer's last page may be short. */
size_t page_size(const struct recording *recording, struct moment moment);

/* What the page held once everything at that time had happened. */
enum status replay_contents(struct replay *replay, struct moment moment, struct unpacker *unpacker,
                            uint8_t *contents, struct error *error);

/* Makes `marks` not 0 for the bytes that are judged at that time, and leaves the others. */
enum status replay_marks(const struct recording *recording, struct moment moment,
                         struct unpacker *unpacker, uint8_t *marks, struct error *error);

#endif
