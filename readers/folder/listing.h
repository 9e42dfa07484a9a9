/* The files in and below a folder, but for simverify's own. */
#ifndef READERS_FOLDER_LISTING_H
#define READERS_FOLDER_LISTING_H

#include "base/arena.h"

struct listed_file {
    const char *path; /* It begins with the folder's. */
    const char *name; /* The rest of the path, without ".gz" or the like. No two are the same. */
};

struct listing {
    struct listed_file *files; /* In natural order: "layer2" comes before "layer10". */
    size_t count;
};

/* Follows links. The strings live in `arena`; free() `files` even after a failure. */
enum status listing_read(struct listing *listing, const char *folder, struct arena *arena,
                         struct error *error);

#endif
