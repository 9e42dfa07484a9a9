/* The members of a zip archive, as .npz and PyTorch files are: stored or deflated, with ZIP64. */
#ifndef READERS_INPUT_ZIP_H
#define READERS_INPUT_ZIP_H

#include "base/arena.h"
#include "readers/input/input.h"

struct zip_member {
    const char *name;
    bool is_deflated;
    struct input contents; /* Set by zip_unpack: a slice of the archive, or of the spool. */
    uint64_t offset;       /* Set by zip_unpack: where that slice begins. */
    uint64_t header_offset, packed_size, size;
    uint32_t checksum;
};

struct zip {
    const struct input *archive;
    struct input *spool; /* Takes the deflated members. It is begun when the first comes. */
    struct zip_member *members;
    size_t count;
};

/* Fills in the members, which live in `arena`. BAD_DATA unless the archive ends where it should. */
enum status zip_list(struct zip *zip, struct arena *arena, struct error *error);

/* Makes a member readable, unless it is already. */
enum status zip_unpack(struct zip *zip, struct zip_member *member, struct error *error);

#endif
