#include "readers/input/signature.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/capture_format.h"

#define HDF5_MARK "\x89HDF\r\n\x1A\n"

enum {
    HEAD_BYTES = 4096,
    TAR_HEADER_BYTES = 512,
};

/* The start of an input, then zeros. */
struct head {
    const struct input *input;
    size_t size;
    uint8_t bytes[HEAD_BYTES + 1];
};

static void read_head(const struct input *input, struct head *head)
{
    struct error ignored; /* The reader that comes next meets it again. */

    *head = (struct head){input, input->size < HEAD_BYTES ? input->size : HEAD_BYTES};
    if (input_read(input, 0, head->bytes, head->size, &ignored) != STATUS_OK)
        head->size = 0;
}

static size_t count_controls(const uint8_t *bytes, size_t size)
{
    size_t count = 0;

    for (size_t i = 0; i < size; i++)
        count += (bytes[i] < '\a') | ((bytes[i] > '\r') & (bytes[i] < ' ') & (bytes[i] != '\x1b'));
    return count;
}

/* Bytes above ASCII that are no part of a UTF-8 character. Text in Latin-1 has a few. */
static size_t count_strays(const struct head *head)
{
    size_t count = 0;

    for (size_t i = 0; i < head->size; i++) {
        uint8_t lead = head->bytes[i];
        size_t tail = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
        size_t found = 0;

        while (found < tail && (head->bytes[i + 1 + found] & 0xc0) == 0x80)
            found++;
        count += lead >= 0x80 && (tail == 0 || found < tail);
        i += found;
    }
    return count;
}

static bool is_binary(const struct head *head)
{
    return count_controls(head->bytes, head->size) > 0 || 10 * count_strays(head) > head->size;
}

bool input_is_text(const struct input *input)
{
    struct head head;
    uint8_t bytes[16 * HEAD_BYTES];
    struct error ignored;

    read_head(input, &head);
    if (is_binary(&head))
        return false;
    /* An image's first rows, or a long header, can look like text. */
    for (uint64_t done = head.size; done < input->size; done += sizeof bytes) {
        size_t size = input->size - done < sizeof bytes ? input->size - done : sizeof bytes;

        if (input_read(input, done, bytes, size, &ignored) != STATUS_OK ||
            count_controls(bytes, size))
            return false;
    }
    return true;
}

/* Raw numbers begin with gzip's three bytes now and then, so the flags must be gzip's too. */
static bool is_gzip(const struct head *head)
{
    const uint8_t flags = head->bytes[3], effort = head->bytes[8], system = head->bytes[9];

    return flags < 0x20 && (effort & ~6) == 0 && (system < 20 || system == 255);
}

/* The level, then the mark of a block or of the end. */
static bool is_bzip2(const struct head *head)
{
    return isdigit(head->bytes[3]) && (memcmp(head->bytes + 4, "1AY&SY", 6) == 0 ||
                                       memcmp(head->bytes + 4, "\x17rE8P\x90", 6) == 0);
}

/* Every kind of tar header holds the sum of its bytes, with the sum's own place as spaces. */
static bool is_tar(const struct head *head)
{
    enum {
        SUM_OFFSET = 148,
        SUM_BYTES = 8
    };
    unsigned long sum = 0;

    for (size_t i = 0; i < TAR_HEADER_BYTES; i++)
        sum += i >= SUM_OFFSET && i < SUM_OFFSET + SUM_BYTES ? ' ' : head->bytes[i];
    return head->size >= TAR_HEADER_BYTES &&
           strtoul((const char *)head->bytes + SUM_OFFSET, NULL, 8) == sum && is_binary(head);
}

/* A user block puts the mark at 512 bytes, or at a power of two above that. */
static bool has_user_block(const struct head *head)
{
    char mark[sizeof HDF5_MARK - 1];
    struct error ignored;

    for (uint64_t offset = 512; offset + sizeof mark <= head->input->size; offset *= 2)
        if (input_read(head->input, offset, mark, sizeof mark, &ignored) == STATUS_OK &&
            memcmp(mark, HDF5_MARK, sizeof mark) == 0)
            return true;
    return false;
}

/* It has no mark, but little else begins with a short length and then a JSON object. */
static bool is_safetensors(const struct head *head)
{
    const char *text = (const char *)head->bytes + 8;
    uint64_t length;

    memcpy(&length, head->bytes, sizeof length);
    return length >= 7 && length <= UINT32_MAX && text[0] == '{' &&
           text[1 + strspn(text + 1, " \t\r\n")] == '"' && strlen(text) >= 7;
}

/* NumPy and PyTorch each begin their archives with a member of their own kind. */
static bool first_member_ends_with(const struct head *head, const char *ending)
{
    enum {
        LENGTH_OFFSET = 26,
        NAME_OFFSET = 30
    };
    size_t length = head->bytes[LENGTH_OFFSET] + 256U * head->bytes[LENGTH_OFFSET + 1];

    return length >= strlen(ending) && NAME_OFFSET + length <= head->size &&
           memcmp(head->bytes + NAME_OFFSET + length - strlen(ending), ending, strlen(ending)) == 0;
}

static bool is_npz(const struct head *head)
{
    return first_member_ends_with(head, ".npy");
}

static bool is_torch(const struct head *head)
{
    return first_member_ends_with(head, "/data.pkl");
}

/* After "P", one of these digits, and then three numbers with spaces and comments before each. */
static bool has_netpbm_header(const struct head *head, const char *digits)
{
    const char *at = (const char *)head->bytes + 2;

    for (int number = 0; number < 3; number++) {
        const char *start = at;

        while (isspace((unsigned char)*at) || *at == '#')
            at += *at == '#' ? strcspn(at, "\r\n") : 1;
        if (at == start || (!isdigit((unsigned char)*at) && at < (char *)head->bytes + HEAD_BYTES))
            return false;
        at += strspn(at, "0123456789");
        if (at == (char *)head->bytes + HEAD_BYTES) /* The comments are longer than the head. */
            break;
    }
    return head->bytes[1] && strchr(digits, head->bytes[1]);
}

static bool is_pgm(const struct head *head)
{
    return has_netpbm_header(head, "25");
}

static bool is_ppm(const struct head *head)
{
    return has_netpbm_header(head, "36");
}

static bool is_classic_netcdf(const struct head *head)
{
    return head->bytes[3] == 1 || head->bytes[3] == 2 || head->bytes[3] == 5;
}

/* From protocol 4 on, a pickle begins with the 64-bit length of a frame. */
static bool is_pickle(const struct head *head)
{
    return (head->bytes[1] == 4 || head->bytes[1] == 5) && head->bytes[2] == 0x95 &&
           memcmp(head->bytes + 7, "\0\0\0\0", 4) == 0;
}

#define MARK(text) text, sizeof(text) - 1
#define TWICE "it is compressed twice, so decompress it once"
#define SAVE_ARRAYS "save its arrays with numpy.savez"
#define TO_PPM "convert it to PPM, as `magick IMAGE image.ppm` does"
#define UNPACK "unpack it and name the folder"

/* The first row that fits decides. An archive comes before what might lie inside it. */
static const struct {
    const char *mark;
    size_t mark_size;
    bool (*confirm)(const struct head *head); /* Optional. */
    struct signature signature;
} rows[] = {
    {MARK(HDF5_MARK), NULL, {"an HDF5 file", "hdf5"}},
    {MARK("\x93NUMPY"), NULL, {"a NumPy array", "npy"}},
    {MARK(CAPTURE_MARK), NULL, {"a capture", "capture"}},

    {MARK("\x1f\x8b\x08"), is_gzip, {"gzip data", NULL, TWICE, &gzip_codec}},
    {MARK("\x28\xb5\x2f\xfd"), NULL, {"zstd data", NULL, TWICE, &zstd_codec}},
    {MARK("\x50\x2a\x4d\x18"), NULL, {"zstd data", NULL, TWICE, &zstd_codec}}, /* From pzstd. */
    {MARK("\xfd\x37zXZ\0"), NULL, {"xz data", NULL, TWICE, &xz_codec}},
    {MARK("BZh"), is_bzip2, {"bzip2 data", NULL, TWICE, &bzip2_codec}},

    {MARK(""), is_tar, {"a tar archive", NULL, UNPACK}},
    {MARK("PK\3\4"), is_npz, {"a NumPy .npz archive", "npz"}},
    {MARK("PK\3\4"), is_torch, {"a PyTorch file", "torch"}},
    {MARK("PK\3\4"), NULL, {"a zip archive of neither NumPy's nor PyTorch's", NULL, UNPACK}},
    {MARK("PK\5\6"), NULL, {"an empty zip archive", NULL, "it holds nothing to compare"}},
    {MARK("7z\xbc\xaf\x27\x1c"), NULL, {"a 7z archive", NULL, UNPACK}},
    {MARK("\x04\x22\x4d\x18"), NULL, {"LZ4 data", NULL, "decompress it, as <(lz4cat FILE) does"}},
    {MARK("CDF"),
     is_classic_netcdf,
     {"a classic netCDF file", NULL, "convert it with `nccopy -k netCDF-4`"}},
    {MARK("MATLAB 5.0 MAT-file"),
     NULL,
     {"a MATLAB file older than version 7.3", NULL, "save it with -v7.3"}},
    {MARK("\x0e\x03\x13\x01"), NULL, {"an HDF4 file", NULL, "convert it with h4toh5"}},
    {MARK("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20"),
     NULL,
     {"a PyTorch file in the format before 1.6", NULL, "load it and call torch.save again"}},
    {MARK("\x80"), is_pickle, {"a Python pickle", NULL, SAVE_ARRAYS}},
    {MARK("PAR1"), is_binary, {"a Parquet file", NULL, SAVE_ARRAYS}},
    {MARK("ARROW1\0\0"), NULL, {"an Arrow file", NULL, SAVE_ARRAYS}},
    {MARK("GGUF"), is_binary, {"a GGUF file", NULL, SAVE_ARRAYS}},
    {MARK("\x89PNG\r\n\x1a\n"), NULL, {"a PNG image", NULL, TO_PPM}},
    {MARK("\xff\xd8\xff\xe0\0\x10JFIF"), NULL, {"a JPEG image", NULL, TO_PPM}},

    {MARK("P"), is_pgm, {"a PGM image", "pnm"}},
    {MARK("P"), is_ppm, {"a PPM image", "pnm"}},
    {MARK(""), is_safetensors, {"a safetensors file", "safetensors"}},
    {MARK(""), has_user_block, {"an HDF5 file", "hdf5", .is_indirect = true}},
};

const struct signature *input_signature(const struct input *input)
{
    struct head head;

    read_head(input, &head);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (head.size >= rows[i].mark_size &&
            memcmp(head.bytes, rows[i].mark, rows[i].mark_size) == 0 &&
            (!rows[i].confirm || rows[i].confirm(&head)))
            return &rows[i].signature;
    return NULL;
}
