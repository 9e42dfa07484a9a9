/* The reader: opening and closing a source, and the files behind it. */
#include "readers/hdf5/hdf5.h"

#include "compare/compare.h"
#include "readers/hdf5/library.h"
#include "readers/hdf5/read.h"
#include "readers/hdf5/walk.h"
#include "readers/interface/interface.h"

/* Lists share their tails, so each ends where one was seen before. */
static enum status add_uses(struct source *source, const struct hdf5_use *use, struct map *seen,
                            struct strings *files, struct error *error)
{
    for (; use; use = use->next) {
        uintptr_t key = (uintptr_t)use;
        const void **slot = map_slot(seen, &key, sizeof key);

        if (!slot)
            return NO_MEMORY(error);
        if (*slot)
            break;
        *slot = use;
        TRY(source_add_file(source, files, use->path, error));
    }
    return STATUS_OK;
}

static const struct hdf5_node *selected_node(const struct source *source,
                                             const struct policy *policy, size_t position)
{
    const struct field *field = &source->fields[position];

    /* A file's only field is compared with another format's whatever its name. */
    return source->field_count == 1 || policy_selects(policy, field->name)
               ? ((const struct hdf5_detail *)field->detail)->node
               : NULL;
}

static bool is_linked_input(const struct hdf5_node *node)
{
    return !node->parts && !node->uses->has_absolute_name;
}

static enum status list_some_files(struct source *source, const struct policy *policy,
                                   bool skips_inputs, struct strings *files, struct error *error)
{
    enum status status = STATUS_OK;
    struct map seen = {0};

    for (size_t i = 0; status == STATUS_OK && i < source->field_count; i++) {
        const struct hdf5_node *node = selected_node(source, policy, i);

        if (node && node->uses && !(skips_inputs && is_linked_input(node)))
            status = add_uses(source, node->uses, &seen, files, error);
    }
    map_clear(&seen);
    return status;
}

static enum status list_files(struct source *source, const struct policy *policy,
                              struct strings *files, struct error *error)
{
    return list_some_files(source, policy, false, files, error);
}

/* A file with results of its own often links to its mesh or other input by a relative name. */
static enum status list_result_files(struct source *source, const struct policy *policy,
                                     struct strings *files, struct error *error)
{
    bool has_own_values = false;

    for (size_t i = 0; !has_own_values && i < source->field_count; i++) {
        const struct hdf5_node *node = selected_node(source, policy, i);

        has_own_values =
            node && node->kind == NODE_DATASET && !node->uses && source->fields[i].shape.count;
    }
    return list_some_files(source, policy, has_own_values, files, error);
}

/* Attributes and the text of links are no evidence if the selection leaves out all of the data. */
static enum status review(struct source *golden, struct source *actual, const struct policy *policy,
                          const struct engine *engine, struct file_result *result,
                          struct error *error)
{
    const struct hdf5_node *link = NULL;
    bool has_values = false;

    (void)engine;
    if (golden->ops != actual->ops || ((struct hdf5_source *)golden)->is_in_folder ||
        result->verdict != VERDICT_PASS)
        return STATUS_OK;
    for (size_t i = 0; i < golden->field_count; i++) {
        const struct hdf5_node *node = ((const struct hdf5_detail *)golden->fields[i].detail)->node;
        bool holds_values = node->kind == NODE_DATASET && golden->fields[i].shape.count;

        has_values |= holds_values;
        if (!selected_node(golden, policy, i))
            continue;
        if (holds_values)
            return STATUS_OK;
        if (node->kind == NODE_SOFT_LINK || node->kind == NODE_MISSING_TARGET)
            link = node;
    }
    return link && has_values
               ? TROUBLE(error,
                         "%s: \"%s\" is only a link to %s, and no selected dataset holds a "
                         "value to compare",
                         golden->path, link->field_name, link->text)
               : STATUS_OK;
}

static enum status finish(struct source *source, struct error *error)
{
    return hdf5_files_check_unchanged(&((struct hdf5_source *)source)->files, error);
}

static void close_source(struct source *source)
{
    hdf5_lock();
    hdf5_part_store_clear(&((struct hdf5_source *)source)->part_store);
    hdf5_files_close(&((struct hdf5_source *)source)->files);
    hdf5_unlock();
}

static enum status list(struct hdf5_source *hdf5, struct hdf5_file *file,
                        const struct hdf5_scope *scope, struct error *error)
{
    /* Following links looks names up, which is slow unless their group stays in the cache. */
    file->has_small_cache = !scope->follows_links;
    TRY(hdf5_file_hold(file, error));
    TRY(hdf5_walk(hdf5, file, scope, error));
    /* A folder may hold more files than can be open at once. */
    if (hdf5->is_in_folder)
        hdf5_file_release(file);
    return STATUS_OK;
}

enum status hdf5_open(struct input *input, const struct hdf5_scope *scope, struct source **source,
                      struct error *error)
{
    static const struct source_ops ops = {.read_box = hdf5_read_box,
                                          .read_records = hdf5_read_records,
                                          .review = review,
                                          .list_files = list_files,
                                          .list_result_files = list_result_files,
                                          .finish = finish,
                                          .close = close_source};
    struct hdf5_source *hdf5 = source_new(sizeof *hdf5, &ops, input->path);
    struct hdf5_file *file;

    *source = (struct source *)hdf5;
    if (!hdf5)
        return NO_MEMORY(error);
    hdf5->is_in_folder = input->shared_spool;
    TRY(hdf5_files_begin(&hdf5->files, input, &file, error));
    hdf5_lock();

    enum status status = list(hdf5, file, scope, error);
    hdf5_unlock();
    return status == STATUS_OK ? hdf5_add_fields(hdf5, error) : status;
}

static enum status copy_named_type(const struct hdf5_node *node, hid_t *copy, struct error *error)
{
    TRY(hdf5_file_hold(node->place.file, error));

    hid_t type = hdf5_open_object(node->place);
    *copy = H5Tcopy(type);
    H5Oclose(type);
    hdf5_file_release(node->place.file);
    return STATUS_OK;
}

enum status hdf5_named_types_equal(const struct hdf5_node *golden, const struct hdf5_node *actual,
                                   bool *equal, struct error *error)
{
    hid_t expected = H5I_INVALID_HID, found = H5I_INVALID_HID;

    hdf5_lock();

    enum status status = copy_named_type(golden, &expected, error);
    if (status == STATUS_OK)
        status = copy_named_type(actual, &found, error);
    *equal = H5Tequal(expected, found) > 0;
    H5Tclose(expected);
    H5Tclose(found);
    hdf5_unlock();
    return status;
}

static enum status open_whole(struct input *file, const struct read_options *options,
                              struct source **source, struct error *error)
{
    return hdf5_open(file, &(struct hdf5_scope){.plain_reads = options->plain_reads}, source,
                     error);
}

const struct reader hdf5_reader = {
    .name = "hdf5",
    .summary = "an HDF5 file; known by its signature",
    .open = open_whole,
};
