/* Links, and where paths lead. Everything here needs the HDF5 lock. */
#ifndef READERS_HDF5_LINKS_H
#define READERS_HDF5_LINKS_H

#include "readers/hdf5/files.h"

struct hdf5_link {
    const char *name;
    H5L_type_t type;
    haddr_t address;         /* Of a hard link. */
    const char *file, *path; /* Of other links; `file` is NULL unless the link is external. */
};

/* A group's links, or only the names of an object's attributes, sorted by name. */
struct hdf5_listing {
    struct hdf5_link *links;
    size_t count, capacity;
    struct arena arena;
};

/* Both return false if the object is damaged or memory runs out. Clear the listing either way. */
bool hdf5_list_links(hid_t group, struct hdf5_listing *listing);
bool hdf5_list_attributes(hid_t object, struct hdf5_listing *listing);
void hdf5_listing_clear(struct hdf5_listing *listing);

bool hdf5_listing_has(const struct hdf5_listing *listing, const char *name);

/* Whether the name's part before one of its dots is a name in the listing too. */
bool hdf5_listing_has_stem(const struct hdf5_listing *listing, const char *name);

/* The root group of a file. */
enum status hdf5_root(struct hdf5_file *file, struct hdf5_place *root, struct error *error);

/* Moves `place` from a group to the target of its link. Its file becomes NULL if there is none. */
enum status hdf5_follow(struct hdf5_files *files, const struct hdf5_link *link,
                        struct hdf5_place *place, struct error *error);

/*
 * Moves `place` to the group that holds the last link of `path`, and describes that link in
 * `arena`. Its file becomes NULL if there is no such link.
 */
enum status hdf5_find_link(struct hdf5_files *files, const char *path, struct hdf5_place *place,
                           struct hdf5_link *link, struct arena *arena, struct error *error);

#endif
