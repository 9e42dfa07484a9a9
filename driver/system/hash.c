#include "driver/system/hash.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

#include "compare/model/shape.h"
#include "driver/system/permanent.h"
#include "readers/input/compress.h"

static const char *hexadecimal(XXH128_hash_t hash)
{
    return permanent_printf("%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64,
                            (uint64_t)hash.low64);
}

const char *hash_text(const char *text)
{
    return hexadecimal(XXH3_128bits(text, strlen(text)));
}

static enum status hash_bytes(const struct input *file, XXH3_state_t *state, FILE *copy,
                              struct error *error)
{
    char bytes[1 << 17];

    for (uint64_t offset = 0; offset < file->size; offset += sizeof bytes) {
        size_t size = min_u64(sizeof bytes, file->size - offset);

        TRY(input_read(file, offset, bytes, size, error));
        XXH3_128bits_update(state, bytes, size);
        if (copy)
            fwrite(bytes, 1, size, copy);
    }
    return input_check_unchanged(file, error);
}

enum status hash_file(const char *path, const char **hash, struct error *error)
{
    return hash_copy(path, path, NULL, hash, error);
}

bool copy_is_repacked(const char *from, const char *to)
{
    return strcmp(compressed_suffix(from), compressed_suffix(to)) != 0;
}

enum status hash_copy(const char *from, const char *to, FILE *copy, const char **hash,
                      struct error *error)
{
    bool is_repacked = copy_is_repacked(from, to);
    struct input file;

    TRY(is_repacked ? input_open(&file, from, error) : input_open_stored(&file, from, error));

    XXH3_state_t *state = must(XXH3_createState());
    XXH3_128bits_reset(state);

    enum status status =
        is_repacked ? input_compress(&file, compressed_suffix(to), error) : STATUS_OK;
    if (status == STATUS_OK)
        status = hash_bytes(&file, state, copy, error);
    *hash = hexadecimal(XXH3_128bits_digest(state));
    XXH3_freeState(state);
    input_close(&file);
    return status;
}
