#include "readers/input/decompress.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <inttypes.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "readers/input/spool.h"

enum {
    BUFFER_BYTES = 128 << 10,
    MAX_WINDOW_LOG = 31, /* As `zstd --long=31` needs. Only what the contents fill is touched. */
};

enum progress {
    GOES_ON,
    ENDED,
    DAMAGED
};

/* A step uses up some of `in_left` and `out_left`. */
struct stream {
    uint8_t *in, *out;
    size_t in_left, out_left;
    bool is_last; /* No input follows this. */
    union {
        z_stream zlib;
        ZSTD_DCtx *zstd;
        lzma_stream xz;
        bz_stream bzip2;
    };
};

struct codec {
    const char *name;
    bool (*begin)(struct stream *stream);
    enum progress (*step)(struct stream *stream);
    void (*end)(struct stream *stream);
};

static bool begin_gzip(struct stream *stream)
{
    return inflateInit2(&stream->zlib, 16 + MAX_WBITS) == Z_OK;
}

static bool begin_deflate(struct stream *stream)
{
    return inflateInit2(&stream->zlib, -MAX_WBITS) == Z_OK;
}

static enum progress step_zlib(struct stream *stream)
{
    z_stream *zlib = &stream->zlib;

    zlib->next_in = stream->in;
    zlib->avail_in = (uInt)stream->in_left;
    zlib->next_out = stream->out;
    zlib->avail_out = (uInt)stream->out_left;

    int result = inflate(zlib, Z_NO_FLUSH);
    stream->in_left = zlib->avail_in;
    stream->out_left = zlib->avail_out;
    return result == Z_STREAM_END                    ? ENDED
           : result == Z_OK || result == Z_BUF_ERROR ? GOES_ON
                                                     : DAMAGED;
}

static void end_zlib(struct stream *stream)
{
    inflateEnd(&stream->zlib);
}

static bool begin_zstd(struct stream *stream)
{
    stream->zstd = ZSTD_createDCtx();
    if (stream->zstd)
        ZSTD_DCtx_setParameter(stream->zstd, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
    return stream->zstd != NULL;
}

static enum progress step_zstd(struct stream *stream)
{
    ZSTD_inBuffer in = {stream->in, stream->in_left};
    ZSTD_outBuffer out = {stream->out, stream->out_left};
    size_t result = ZSTD_decompressStream(stream->zstd, &out, &in);

    stream->in_left -= in.pos;
    stream->out_left -= out.pos;
    return ZSTD_isError(result) ? DAMAGED : result == 0 ? ENDED : GOES_ON;
}

static void end_zstd(struct stream *stream)
{
    ZSTD_freeDCtx(stream->zstd);
}

/* The library joins xz streams itself, since padding may stand between them. */
static bool begin_xz(struct stream *stream)
{
    return lzma_stream_decoder(&stream->xz, 1ULL << MAX_WINDOW_LOG,
                               LZMA_CONCATENATED | LZMA_TELL_UNSUPPORTED_CHECK) == LZMA_OK;
}

static enum progress step_xz(struct stream *stream)
{
    lzma_stream *xz = &stream->xz;

    xz->next_in = stream->in;
    xz->avail_in = stream->in_left;
    xz->next_out = stream->out;
    xz->avail_out = stream->out_left;

    lzma_ret result = lzma_code(xz, stream->is_last ? LZMA_FINISH : LZMA_RUN);
    stream->in_left = xz->avail_in;
    stream->out_left = xz->avail_out;
    return result == LZMA_STREAM_END ? ENDED : result == LZMA_OK ? GOES_ON : DAMAGED;
}

static void end_xz(struct stream *stream)
{
    lzma_end(&stream->xz);
}

static bool begin_bzip2(struct stream *stream)
{
    return BZ2_bzDecompressInit(&stream->bzip2, 0, 0) == BZ_OK;
}

static enum progress step_bzip2(struct stream *stream)
{
    bz_stream *bzip2 = &stream->bzip2;

    bzip2->next_in = (char *)stream->in;
    bzip2->avail_in = (unsigned)stream->in_left;
    bzip2->next_out = (char *)stream->out;
    bzip2->avail_out = (unsigned)stream->out_left;

    int result = BZ2_bzDecompress(bzip2);
    stream->in_left = bzip2->avail_in;
    stream->out_left = bzip2->avail_out;
    return result == BZ_STREAM_END ? ENDED : result == BZ_OK ? GOES_ON : DAMAGED;
}

static void end_bzip2(struct stream *stream)
{
    BZ2_bzDecompressEnd(&stream->bzip2);
}

const struct codec gzip_codec = {"gzip", begin_gzip, step_zlib, end_zlib};
const struct codec deflate_codec = {"deflate", begin_deflate, step_zlib, end_zlib};
const struct codec zstd_codec = {"zstd", begin_zstd, step_zstd, end_zstd};
const struct codec xz_codec = {"xz", begin_xz, step_xz, end_xz};
const struct codec bzip2_codec = {"bzip2", begin_bzip2, step_bzip2, end_bzip2};

struct job {
    const struct input *packed;
    const struct codec *codec;
    struct input *spool;
    uint64_t used, filled; /* `in` ends with the bytes of `packed` from `used` to `filled`. */
    size_t held;           /* How many bytes are in `in`. */
    uint8_t in[BUFFER_BYTES], out[BUFFER_BYTES];
};

static enum status run_stream(struct job *job, struct stream *stream, struct error *error)
{
    const struct input *packed = job->packed;

    for (enum progress progress = GOES_ON; progress != ENDED;) {
        if (job->used == job->filled) {
            uint64_t left = packed->size - job->filled;

            job->held = left < BUFFER_BYTES ? left : BUFFER_BYTES;
            TRY(input_read(packed, job->filled, job->in, job->held, error));
            job->filled += job->held;
        }
        stream->in_left = job->filled - job->used;
        stream->in = job->in + job->held - stream->in_left;
        stream->out = job->out;
        stream->out_left = BUFFER_BYTES;
        stream->is_last = job->filled == packed->size;
        progress = job->codec->step(stream);

        bool is_stuck =
            stream->in_left == job->filled - job->used && stream->out_left == BUFFER_BYTES;
        job->used = job->filled - stream->in_left;
        if (progress == DAMAGED)
            return BAD_DATA(
                error, "%s: the %s data is damaged or fails its checksum, before byte %" PRIu64,
                packed->path, job->codec->name, job->filled);
        if (progress == GOES_ON && is_stuck)
            return BAD_DATA(error, "%s: the %s data is cut short", packed->path, job->codec->name);
        TRY(spool_write(job->spool, job->out, BUFFER_BYTES - stream->out_left, error));
    }
    return STATUS_OK;
}

enum status decompress(const struct input *packed, const struct codec *codec, struct input *spool,
                       struct error *error)
{
    struct job *job = malloc(sizeof *job);
    enum status status;

    if (!job)
        return NO_MEMORY(error);
    job->packed = packed;
    job->codec = codec;
    job->spool = spool;
    job->used = job->filled = 0;
    do {
        struct stream stream;

        memset(&stream, 0, sizeof stream); /* Each member of the union must start as zeros. */
        status = codec->begin(&stream) ? run_stream(job, &stream, error) : NO_MEMORY(error);
        codec->end(&stream);
    } while (status == STATUS_OK && job->used < packed->size);
    free(job);
    return status;
}
