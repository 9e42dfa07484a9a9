/* Decompression, by each codec's own library, which also verifies the stream's checksums. */
#ifndef READERS_INPUT_DECOMPRESS_H
#define READERS_INPUT_DECOMPRESS_H

#include "readers/input/input.h"

struct codec;

/* `deflate_codec` is the bare stream that a zip archive holds. */
extern const struct codec gzip_codec, deflate_codec, zstd_codec, xz_codec, bzip2_codec;

/* Adds the contents of `packed` to `spool`. BAD_DATA unless it is whole streams, end to end. */
enum status decompress(const struct input *packed, const struct codec *codec, struct input *spool,
                       struct error *error);

#endif
