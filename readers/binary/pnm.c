/*
 * Netpbm's grey and colour images, PGM and PPM. Each is "P" and a digit, the width, the height and
 * the value of white, and then the samples: as text in P2 and P3, as big-endian binary in P5 and
 * P6. Another image may follow.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "readers/binary/stored.h"
#include "readers/input/spool.h"

enum {
    WINDOW_BYTES = 16 << 10,
    MAX_IMAGES = 65536,
};

struct parser {
    struct input_source *opened;
    uint64_t offset;                   /* Of the next byte. */
    uint64_t window_start, window_end; /* What `window` holds. */
    enum status status;                /* Of the reads so far. */
    struct error *error;
    uint8_t window[WINDOW_BYTES];
};

static int next_byte(struct parser *parser)
{
    const struct input *file = &parser->opened->file;

    if (parser->offset >= file->size || parser->status != STATUS_OK)
        return EOF;
    if (parser->offset >= parser->window_end) {
        parser->window_start = parser->offset;
        parser->window_end = min_u64(parser->offset + WINDOW_BYTES, file->size);
        parser->status = input_read(file, parser->offset, parser->window,
                                    parser->window_end - parser->offset, parser->error);
    }
    return parser->status == STATUS_OK ? parser->window[parser->offset++ - parser->window_start]
                                       : EOF;
}

/* A comment reads as the line end that closes it. */
static int next_character(struct parser *parser)
{
    int character = next_byte(parser);

    if (character == '#')
        while (character != '\n' && character != '\r' && character != EOF)
            character = next_byte(parser);
    return character;
}

static int skip_spaces(struct parser *parser)
{
    int character;

    while (isspace(character = next_character(parser)))
        continue;
    return character;
}

static enum status expected(const struct parser *parser, const char *what, int found)
{
    const char *path = parser->opened->file.path;

    TRY(parser->status);
    if (found == EOF)
        return BAD_DATA(parser->error, "%s: the image is too short: expected %s, found its end",
                        path, what);
    return BAD_DATA(parser->error, "%s: bad PGM or PPM image: expected %s at byte %" PRIu64, path,
                    what, parser->offset - 1);
}

/* Takes the one space after the number too. */
static enum status parse_number(struct parser *parser, const char *what, uint32_t limit,
                                uint64_t *number)
{
    int character = skip_spaces(parser);

    if (!isdigit(character))
        return expected(parser, what, character);
    for (*number = 0; isdigit(character) && *number <= limit; character = next_character(parser))
        *number = 10 * *number + (uint64_t)(character - '0');
    if (*number > limit || (character != EOF && !isspace(character)))
        return expected(parser, what, 0);
    return parser->status;
}

static enum status spool_samples(struct parser *parser, uint64_t count, struct stored *stored)
{
    struct input *spool = &parser->opened->spool;
    uint16_t samples[WINDOW_BYTES];

    if (!spool->is_spooled)
        TRY(spool_begin(&parser->opened->file, spool, parser->error));
    stored->offset = spool->size;
    stored->is_in_spool = true;
    while (count > 0) {
        size_t batch = min_u64(count, COUNT_OF(samples));

        for (size_t i = 0; i < batch; i++) {
            uint64_t sample;

            TRY(parse_number(parser, "a sample from 0 to 65535", UINT16_MAX, &sample));
            samples[i] = (uint16_t)sample;
        }
        TRY(spool_write(spool, samples, batch * sizeof *samples, parser->error));
        count -= batch;
    }
    return STATUS_OK;
}

static enum status skip_samples(struct parser *parser, const struct field *pixels,
                                struct stored *stored)
{
    const struct input *file = &parser->opened->file;
    uint64_t bytes = pixels->shape.count * dtypes[pixels->type].size;

    if (bytes > file->size - parser->offset)
        return BAD_DATA(parser->error,
                        "%s: the image is too short: its header promises %" PRIu64
                        " bytes at offset %" PRIu64 ", but it holds %" PRIu64,
                        file->path, bytes, parser->offset, file->size - parser->offset);
    stored->offset = parser->offset;
    stored->big_endian = pixels->type == DTYPE_U16;
    parser->offset += bytes;
    return STATUS_OK;
}

static void name_colour(const struct field *field, uint64_t index, char place[PLACE_SIZE])
{
    static const char *const colours[] = {"red", "green", "blue"};
    uint64_t pixel = index / 3, width = field->shape.dims[1];

    snprintf(place, PLACE_SIZE, "row %" PRIu64 ", column %" PRIu64 ", %s", pixel / width,
             pixel % width, colours[index % 3]);
}

/* Begins after the "P". Sets `*is_plain` if the samples are text. */
static enum status add_image(struct parser *parser, const char *prefix, bool *is_plain)
{
    static const char *const axes[] = {"row", "column", "channel"};
    struct source *source = &parser->opened->source;
    int kind = next_byte(parser);
    bool is_colour = kind == '3' || kind == '6';
    uint64_t dims[] = {0, 0, 3}, white;
    char name[32];

    *is_plain = kind == '2' || kind == '3';
    if (!*is_plain && kind != '5' && kind != '6')
        return expected(parser, "P2, P3, P5 or P6", kind);
    TRY(parse_number(parser, "a width", INT32_MAX, &dims[1]));
    TRY(parse_number(parser, "a height", INT32_MAX, &dims[0]));
    TRY(parse_number(parser, "a largest value up to 65535", UINT16_MAX, &white));

    /* Samples mean nothing without their scale, but an array in another format has none. */
    struct field scale = {name, .shape.count = 1, .type = DTYPE_U16, .exact = true,
                          .is_dimension = true};
    snprintf(name, sizeof name, "%swhite", prefix);
    TRY(stored_add_numbers(source, scale, &(uint16_t){(uint16_t)white}, parser->error));

    struct field pixels = {name, .axes = axes,
                           .type = *is_plain || white > UINT8_MAX ? DTYPE_U16 : DTYPE_U8};
    struct stored stored = {.name_place = is_colour ? name_colour : NULL};
    snprintf(name, sizeof name, "%spixels", prefix);
    if (!shape_init(&pixels.shape, 2 + is_colour, dims))
        return expected(parser, "a smaller image", 0);
    TRY(*is_plain ? spool_samples(parser, pixels.shape.count, &stored)
                  : skip_samples(parser, &pixels, &stored));
    return stored_add(source, pixels, &stored, parser->error);
}

static enum status open_pnm(struct input *input, const struct read_options *options,
                            struct source **source, struct error *error)
{
    struct parser parser = {.error = error};
    bool is_plain = false;

    (void)options;
    TRY(stored_open(input, &parser.opened, source, error));
    for (int image = 1;; image++) {
        int first = is_plain ? skip_spaces(&parser) : next_byte(&parser);
        char prefix[20] = "";

        if (first == EOF)
            return parser.status;
        if (first != 'P')
            return image == 1
                       ? expected(&parser, "P2, P3, P5 or P6", first)
                       : BAD_DATA(error,
                                  "%s: the image is too long: it should end at byte %" PRIu64,
                                  input->path, parser.offset - 1);
        if (image > MAX_IMAGES)
            return BAD_DATA(error, "%s: it is over the limit of 65,536 images", input->path);
        if (image > 1)
            snprintf(prefix, sizeof prefix, "image%d.", image);
        TRY(add_image(&parser, prefix, &is_plain));
    }
}

const struct reader pnm_reader = {
    .name = "pnm",
    .summary = "a PGM or PPM image; known by its signature",
    .open = open_pnm,
};
