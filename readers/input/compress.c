/* Each format allows streams end to end, so every block is a whole stream with its checksum. */
#include "readers/input/compress.h"

#include <bzlib.h>
#include <libdeflate.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "readers/input/spool.h"

enum {
    BLOCK_BYTES = 8 << 20,
    PACKED_BYTES = 9 << 20, /* Random bytes grow by 1% at most. */
};

struct block {
    size_t size;
    uint8_t plain[BLOCK_BYTES], packed[PACKED_BYTES];
};

/* Each returns the packed size, or 0 if there was no memory. */
static size_t pack_gzip(struct block *block)
{
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(6);
    size_t size = packer ? libdeflate_gzip_compress(packer, block->plain, block->size,
                                                    block->packed, PACKED_BYTES)
                         : 0;

    libdeflate_free_compressor(packer);
    return size;
}

static size_t pack_zstd(struct block *block)
{
    ZSTD_CCtx *packer = ZSTD_createCCtx();

    if (!packer)
        return 0;
    ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, 1);

    size_t size = ZSTD_compress2(packer, block->packed, PACKED_BYTES, block->plain, block->size);
    ZSTD_freeCCtx(packer);
    return ZSTD_isError(size) ? 0 : size;
}

/* The levels above 3 take several times as long. */
static size_t pack_xz(struct block *block)
{
    size_t size = 0;

    return lzma_easy_buffer_encode(3, LZMA_CHECK_CRC64, NULL, block->plain, block->size,
                                   block->packed, &size, PACKED_BYTES) == LZMA_OK
               ? size
               : 0;
}

static size_t pack_bzip2(struct block *block)
{
    unsigned size = PACKED_BYTES;

    return BZ2_bzBuffToBuffCompress((char *)block->packed, &size, (char *)block->plain,
                                    (unsigned)block->size, 9, 0, 0) == BZ_OK
               ? size
               : 0;
}

static const struct packer {
    const char *suffix;
    size_t (*pack)(struct block *block);
} packers[] = {
    {".gz", pack_gzip}, {".zst", pack_zstd}, {".xz", pack_xz}, {".bz2", pack_bzip2}, {0}};

const char *compressed_suffix_at(size_t index)
{
    return packers[index].suffix;
}

static const struct packer *packer_for(const char *path)
{
    const char *dot = strrchr(path, '.');

    for (const struct packer *packer = packers; dot && packer->suffix; packer++)
        if (strcmp(dot, packer->suffix) == 0)
            return packer;
    return NULL;
}

const char *compressed_suffix(const char *path)
{
    const struct packer *packer = packer_for(path);

    return packer ? packer->suffix : "";
}

static enum status pack_blocks(const struct input *plain, const struct packer *packer,
                               struct block *block, struct input *spool, struct error *error)
{
    for (uint64_t done = 0; done < plain->size; done += block->size) {
        block->size = plain->size - done < BLOCK_BYTES ? plain->size - done : BLOCK_BYTES;
        TRY(input_read(plain, done, block->plain, block->size, error));

        size_t size = packer->pack(block);
        TRY(size ? spool_write(spool, block->packed, size, error) : NO_MEMORY(error));
    }
    return STATUS_OK;
}

enum status input_compress(struct input *input, const char *suffix, struct error *error)
{
    const struct packer *packer = packer_for(suffix);
    struct input packed;

    if (!packer)
        return STATUS_OK;
    TRY(spool_begin(input, &packed, error));

    struct block *block = malloc(sizeof *block);
    enum status status =
        block ? pack_blocks(input, packer, block, &packed, error) : NO_MEMORY(error);
    free(block);
    input_close(input);
    *input = packed;
    return status;
}
