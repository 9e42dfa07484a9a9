#include "readers/binary/plugin.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "readers/binary/layout.h"
#include "readers/binary/public.h"
#include "simverify_reader.h"

enum {
    MAX_FIELDS = 1000000
};

struct plugin {
    struct reader reader;
    const simverify_reader *outside;
};

/* These two begin with what the plugin sees. */
struct description {
    simverify_file calls;
    struct layout *layout;
    void *names; /* A tsearch tree of the fields' names. */
};

struct window {
    simverify_bytes bytes;
    const struct input *file;
    uint64_t offset;
    enum status status;
    struct error *error;
};

struct decoder {
    int (*decode)(simverify_bytes *bytes, uint64_t first, size_t count, void *values);
    uint64_t size;
};

static int read_window(simverify_bytes *bytes, uint64_t offset, void *buffer, size_t size)
{
    struct window *window = (struct window *)bytes;

    if (window->status == STATUS_OK && (offset > bytes->size || size > bytes->size - offset))
        window->status = BAD_DATA(
            window->error, "%s: the reader needs bytes past the %" PRIu64 " at offset %" PRIu64,
            window->file->path, bytes->size, window->offset);
    if (window->status == STATUS_OK)
        window->status =
            input_read(window->file, window->offset + offset, buffer, size, window->error);
    return window->status != STATUS_OK;
}

static enum status decode_once(const struct input *file, const struct field *field, uint64_t first,
                               size_t count, void *values, struct error *error)
{
    const struct stored *stored = field->detail;
    const struct decoder *decoder = stored->decoder;
    struct window window = {.bytes = {.size = decoder->size, .read = read_window},
                            .file = file,
                            .offset = stored->offset,
                            .error = error};

    if (decoder->decode(&window.bytes, first, count, values) != 0 && window.status == STATUS_OK)
        return BAD_DATA(error,
                        "%s: \"%s\" is malformed among the %zu values from number %" PRIu64 " on",
                        file->path, field->name, count, first);
    return window.status;
}

/*
 * Bytes that a decoder leaves alone would be the same on both sides, and pass. So it decodes into
 * two buffers that start out different in every bit, and they must end up equal.
 */
static enum status decode(const struct input *file, const struct field *field, uint64_t first,
                          size_t count, void *values, struct error *error)
{
    size_t size = count * dtypes[field->type].size;
    void *again = malloc(size);

    if (!again)
        return NO_MEMORY(error);

    enum status status = decode_once(file, field, first, count, memset(values, 0, size), error);
    if (status == STATUS_OK)
        status = decode_once(file, field, first, count, memset(again, 0xFF, size), error);
    if (status == STATUS_OK && memcmp(values, again, size) != 0)
        status = TROUBLE(error,
                         "%s: the reader's decode function does not fill in all of the %zu values "
                         "of \"%s\" from number %" PRIu64 " on",
                         file->path, count, field->name, first);
    free(again);
    return status;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(left, right);
}

static void keep_name(void *name)
{
    (void)name; /* The source owns it. */
}

/* Returns whether the field can be added. */
static bool prepare(struct description *description, const simverify_field *outside,
                    struct dimensions *dimensions, struct field *field)
{
    struct layout *layout = description->layout;
    struct source *source = &layout->opened->source;
    struct error problem;

    layout_require(layout, source->field_count < MAX_FIELDS,
                   "there are more than the limit of %d fields", MAX_FIELDS);
    if (layout->status != STATUS_OK)
        return false;

    enum status status = outside->name ? public_field(outside->type, outside->rank, outside->shape,
                                                      dimensions->dims, field, &problem)
                                       : TROUBLE(&problem, "a field has no name");
    if (status == STATUS_OK) {
        char *name = arena_printf(&source->arena, "%s", outside->name);
        char **found = name ? tsearch(name, &description->names, by_name) : NULL;

        if (!found || *found != name)
            status = found ? TROUBLE(&problem, "two fields are named \"%s\"", name)
                           : NO_MEMORY(&problem);
    }
    if (status != STATUS_OK)
        error_set(layout->error, problem.cause, "%s: in the reader %s, %s", source->path,
                  ((const struct reader *)layout->context)->name, problem.message);
    layout->status = status;
    dimensions->rank = field->shape.rank;
    return status == STATUS_OK;
}

static void add_field(simverify_file *file, const simverify_field *outside)
{
    struct description *description = (struct description *)file;
    struct layout *layout = description->layout;
    struct dimensions dimensions;
    struct field described = {0};

    if (!prepare(description, outside, &dimensions, &described))
        return;
    layout->next.big_endian = outside->is_big_endian;
    if (outside->decode) {
        const struct decoder decoder = {.decode = outside->decode, .size = outside->stored_size};

        layout->next.decode = decode;
        layout->next.decoded_bytes = decoder.size;
        layout->next.decoder = arena_copy(&layout->opened->source.arena, &decoder, sizeof decoder);
        if (!layout->next.decoder)
            layout->status = NO_MEMORY(layout->error);
    }

    struct field *field = layout_array(layout, outside->name, described.type, &dimensions);
    field->flat = described.flat;
    field->is_complex = described.is_complex;
    field->exact = outside->is_exact;
    layout->next = (struct stored){.offset = layout->next.offset};
}

static uint64_t add_count(simverify_file *file, const char *name, simverify_type type)
{
    struct description *description = (struct description *)file;
    struct layout *layout = description->layout;
    struct dimensions dimensions;
    struct field described = {0};

    if (!prepare(description, &(simverify_field){.name = name, .type = type}, &dimensions,
                 &described))
        return 0;
    if (!dtype_is_integer(described.type)) {
        layout->status =
            TROUBLE(layout->error, "the reader's count \"%s\" is not of an integer type", name);
        return 0;
    }
    return layout_count_of(layout, name, described.type);
}

static uint64_t bytes_left(simverify_file *file)
{
    return layout_rest(((struct description *)file)->layout, 1);
}

static void peek(simverify_file *file, void *buffer, size_t size)
{
    struct layout *layout = ((struct description *)file)->layout;

    memset(buffer, 0, size);
    if (layout->status == STATUS_OK)
        layout->status =
            input_read(&layout->opened->file, layout->next.offset, buffer, size, layout->error);
}

static void require(simverify_file *file, int holds, const char *reason)
{
    struct layout *layout = ((struct description *)file)->layout;

    layout_require(layout, holds, "before offset %" PRIu64 ": %s", layout->next.offset,
                   reason ? reason : "malformed");
}

static void describe(struct layout *layout)
{
    struct description description = {.calls = {.field = add_field,
                                                .count = add_count,
                                                .peek = peek,
                                                .bytes_left = bytes_left,
                                                .require = require},
                                      .layout = layout};

    ((const struct plugin *)layout->context)->outside->describe(&description.calls);
    tdestroy(description.names, keep_name);
}

bool plugin_is_named(const char *name)
{
    const char *extension = strrchr(name, '.');

    return extension && strcmp(extension, ".so") == 0;
}

static enum status adopt(const char *path, const simverify_reader *outside, struct plugin *plugin,
                         struct error *error)
{
    if (!outside)
        return TROUBLE(error, "%s is no reader: it does not define simverify_plugin", path);
    if (outside->interface_version < 1 || outside->interface_version > SIMVERIFY_READER_INTERFACE)
        return TROUBLE(
            error,
            "%s was built for reader interface version %d, but this simverify has version %d", path,
            outside->interface_version, SIMVERIFY_READER_INTERFACE);
    if (!outside->name || !outside->describe)
        return TROUBLE(error, "%s: simverify_plugin needs a name and a describe function", path);
    plugin->outside = outside;
    plugin->reader = (struct reader){
        .name = outside->name,
        .rule.tolerance = {.abs = outside->abs,
                           .rel = outside->rel,
                           .peak = outside->peak,
                           .ulp = outside->ulp,
                           .atol = outside->atol,
                           .rtol = outside->rtol},
        .shares_peak = outside->shares_peak,
        .describe = describe,
    };
    return rule_check(&plugin->reader.rule, error);
}

enum status plugin_load(const char *path, struct arena *arena, const struct reader **reader,
                        struct error *error)
{
    /* With a slash in the name, dlopen opens that file and searches nowhere else. */
    const char *exact = arena_printf(arena, "%s%s", strchr(path, '/') ? "" : "./", path);
    struct plugin *plugin = arena_alloc(arena, sizeof *plugin);

    if (!exact || !plugin)
        return NO_MEMORY(error);

    void *library = dlopen(exact, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return TROUBLE(error, "cannot load the reader: %s", dlerror());
    *reader = &plugin->reader;
    return adopt(path, dlsym(library, "simverify_plugin"), plugin, error);
}
