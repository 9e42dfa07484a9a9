/* The tensors of a PyTorch file: each is a view of a storage, which is a member of the archive. */
#ifndef READERS_BINARY_TORCH_TENSOR_H
#define READERS_BINARY_TORCH_TENSOR_H

#include "base/map.h"
#include "readers/binary/pickle.h"
#include "readers/binary/stored.h"
#include "readers/input/zip.h"

struct torch_archive {
    struct source *source;
    struct zip zip;
    struct map members; /* By their names below the archive's one top folder. */
    bool big_endian;
    uint64_t values_left; /* Views can repeat a storage without bound. */
    struct error *error;
};

/* Unpacks a member. `*member` is NULL if there is none of that name. */
enum status torch_find_member(struct torch_archive *archive, const char *name,
                              struct zip_member **member);

/* Whether a global is a dtype or a class of storage. */
bool torch_is_type(const char *global);

/* Takes the arguments of _rebuild_tensor_v2, or of _v3, which `has_dtype`. */
enum status torch_add_tensor(struct torch_archive *archive, const char *name,
                             const struct pickled *arguments, bool has_dtype);

#endif
