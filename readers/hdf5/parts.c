/* Finds a dataset's raw files and virtual sources. */
#include "readers/hdf5/parts.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "compare/model/shape.h"
#include "readers/hdf5/links.h"

enum {
    MAX_VIRTUAL_DEPTH = 16
};

struct kept_space {
    hid_t id;
    struct kept_space *next;
};

struct search {
    struct hdf5_part_store *store;
    struct hdf5_files *files;
    hid_t type; /* The outermost dataset's. */
    bool is_indirect, is_endless;
    struct map seen; /* The parts of each source, by its place. */
    struct map seen_fills;
    const struct hdf5_fill *fills;
    int depth;
    struct error flaw; /* The first part that is missing. The search goes on without it. */
    struct error *error;
};

/* A virtual dataset whose mappings are being listed. */
struct virtual_dataset {
    struct hdf5_parts *parts;
    hid_t creation;
    struct hdf5_mapping **end;
    int rank;
    bool grows[H5S_MAX_RANK];      /* The axis is as long as its sources make it. */
    hsize_t reached[H5S_MAX_RANK]; /* The length that the mappings need. */
    /* On each axis, where the first numbered source that is missing would begin, and why. */
    hsize_t gap_start[H5S_MAX_RANK];
    const char *gap[H5S_MAX_RANK];
};

#define NOTE_FLAW(search, ...)                                                                     \
    ((search)->flaw.cause ? (void)0 : error_set(&(search)->flaw, CAUSE_MISSING, __VA_ARGS__),      \
     (enum status)STATUS_OK)

static enum status find_parts(struct search *search, struct hdf5_place place, hid_t dataset,
                              const struct hdf5_parts **result);

static enum status damaged(struct search *search)
{
    return BAD_DATA(search->error, "has a damaged list of the files that hold its values");
}

/* Has a dataspace that was just opened closed with the store. */
static enum status keep(struct search *search, hid_t space, hid_t *kept)
{
    const struct kept_space entry = {space, search->store->spaces};

    if (space < 0)
        return damaged(search);

    struct kept_space *copy = arena_copy(&search->files->arena, &entry, sizeof entry);
    if (!copy) {
        H5Sclose(space);
        return NO_MEMORY(search->error);
    }
    search->store->spaces = copy;
    *kept = space;
    return STATUS_OK;
}

void hdf5_part_store_clear(struct hdf5_part_store *store)
{
    hdf5_parts_close_sources(store);
    for (; store->spaces; store->spaces = store->spaces->next)
        H5Sclose(store->spaces->id);
}

/* HDF5 opens raw files itself, under one folder. HDF5_EXTFILE_PREFIX overrules the one we give. */
static enum status find_raw_folder(struct search *search, hid_t dataset, const char *name,
                                   struct hdf5_parts *parts)
{
    hid_t access = H5Dget_access_plist(dataset);
    struct arena *arena = &search->files->arena;
    char forced[PATH_MAX] = "";
    struct hdf5_file *raw;

    H5Pget_efile_prefix(access, forced, sizeof forced);
    H5Pclose(access);
    if (forced[0]) {
        parts->raw_folder = arena_printf(arena, "%s/", forced);
    } else {
        TRY(hdf5_files_find(search->files, parts->place.file, name, &raw, search->error));

        const char *path = raw ? search->files->uses->path : NULL;
        parts->raw_folder =
            path ? arena_copy(arena, path, strlen(path) - strlen(name)) : parts->place.file->folder;
    }
    return parts->raw_folder ? STATUS_OK : NO_MEMORY(search->error);
}

static enum status find_raw_files(struct search *search, hid_t dataset, hid_t creation,
                                  struct hdf5_parts *parts)
{
    hid_t type = H5Dget_type(dataset);
    uint64_t left = (uint64_t)H5Sget_simple_extent_npoints(parts->space) * H5Tget_size(type);

    H5Tclose(type);
    for (unsigned at = 0; left && (int)at < H5Pget_external_count(creation); at++) {
        char name[PATH_MAX] = "";
        struct hdf5_file *raw;
        off_t offset;
        hsize_t size;

        if (H5Pget_external(creation, at, sizeof name - 1, name, &offset, &size) < 0)
            return damaged(search);
        size = min_u64(size, left);
        left -= size;
        if (!parts->raw_folder && name[0] != '/')
            TRY(find_raw_folder(search, dataset, name, parts));
        TRY(hdf5_files_add(search->files, parts->raw_folder, name, &raw, search->error));
        if (!raw)
            return NOTE_FLAW(search, "is stored in \"%s\", which is missing", name);
        if (raw->input.size < (uint64_t)offset + size)
            return NOTE_FLAW(search, "needs %" PRIu64 " bytes of \"%s\", which has only %" PRIu64,
                             (uint64_t)offset + (uint64_t)size, name, raw->input.size);
    }
    return STATUS_OK;
}

/* Fills in a source's name pattern, where %b is its number. Returns whether it has one. */
static bool expand(const char *pattern, uint64_t number, char name[PATH_MAX])
{
    bool is_numbered = false;

    name[0] = '\0';
    for (const char *at = pattern; *at; at++) {
        bool is_escape = at[0] == '%' && at[1];

        at += is_escape;
        is_numbered |= is_escape && *at == 'b';
        if (is_escape && *at == 'b')
            append(name, PATH_MAX, "%" PRIu64, number);
        else
            append(name, PATH_MAX, "%c", *at);
    }
    return is_numbered;
}

/* HDF5 converts compounds by name, and leaves alone what the source does not have. */
static bool has_all_members(hid_t source, hid_t whole)
{
    H5T_class_t class = H5Tget_class(whole);
    bool is_compound = class == H5T_COMPOUND, has_all = true;

    if (!is_compound && class != H5T_ARRAY && class != H5T_VLEN)
        return true;
    for (int at = 0; has_all && at < (is_compound ? H5Tget_nmembers(whole) : 1); at++) {
        char *name = is_compound ? H5Tget_member_name(whole, (unsigned)at) : NULL;
        hid_t wanted = name ? H5Tget_member_type(whole, (unsigned)at) : H5Tget_super(whole);
        hid_t found = name ? H5Tget_member_type(source, (unsigned)H5Tget_member_index(source, name))
                           : H5Tget_super(source);

        has_all = found >= 0 && has_all_members(found, wanted);
        H5Tclose(wanted);
        H5Tclose(found);
        H5free_memory(name);
    }
    return has_all;
}

static enum status add_fill(struct search *search, hid_t creation)
{
    H5D_fill_value_t kind = H5D_FILL_VALUE_DEFAULT;
    size_t size = H5Tget_size(search->type);

    H5Pfill_value_defined(creation, &kind);
    if (kind != H5D_FILL_VALUE_USER_DEFINED || search->is_indirect)
        return STATUS_OK;

    struct hdf5_fill *fill = arena_alloc(&search->files->arena, sizeof *fill + size);
    if (fill && H5Pget_fill_value(creation, search->type, fill->record) < 0)
        return damaged(search);

    const void **seen = fill ? map_slot(&search->seen_fills, fill->record, size) : NULL;
    if (!seen)
        return NO_MEMORY(search->error);
    if (!*seen) {
        fill->next = search->fills;
        *seen = search->fills = fill;
    }
    return STATUS_OK;
}

static enum status check_source(struct search *search, hid_t dataset, hid_t creation)
{
    hid_t type = H5Dget_type(dataset);
    bool is_whole = has_all_members(type, search->type);

    H5Tclose(type);
    return is_whole ? add_fill(search, creation)
                    : BAD_DATA(search->error, "it lacks a member of the compound");
}

static enum status find_parts_at(struct search *search, struct hdf5_place place,
                                 const struct hdf5_parts **parts)
{
    const void **known = map_slot(&search->seen, &place, sizeof place);

    if (!known)
        return NO_MEMORY(search->error);
    if ((*parts = *known))
        return STATUS_OK;
    TRY(hdf5_file_hold(place.file, search->error));

    hid_t dataset = hdf5_open_object(place);
    search->depth++;

    enum status status = find_parts(search, place, dataset, parts);
    search->depth--;
    H5Oclose(dataset);
    hdf5_file_release(place.file);
    *known = *parts;
    return status;
}

/* `*source` is NULL if there is no such dataset. */
static enum status find_source(struct search *search, struct hdf5_file *owner,
                               const char *file_name, const char *path,
                               const struct hdf5_parts **source)
{
    const struct hdf5_link link = {.type = H5L_TYPE_SOFT, .path = path};
    struct hdf5_file *file = owner;
    struct hdf5_place place;

    *source = NULL;
    if (strcmp(file_name, ".") != 0)
        TRY(hdf5_files_find(search->files, owner, file_name, &file, search->error));
    /* As in HDF5, files that were moved together still find each other. */
    if (!file && file_name[0] == '/')
        TRY(hdf5_files_find(search->files, owner, strrchr(file_name, '/') + 1, &file,
                            search->error));
    if (!file)
        return STATUS_OK;
    TRY(hdf5_file_hold(file, search->error));

    enum status status = hdf5_root(file, &place, search->error);
    if (status == STATUS_OK)
        status = hdf5_follow(search->files, &link, &place, search->error);
    if (status == STATUS_OK && place.file)
        status = find_parts_at(search, place, source);
    hdf5_file_release(file);
    return status;
}

static enum status add_mapping(struct search *search, struct virtual_dataset *whole,
                               struct hdf5_mapping mapping)
{
    size_t rank = (size_t)whole->rank;
    hsize_t *bounds = arena_alloc(&search->files->arena, 2 * rank * sizeof *bounds);

    mapping.bounds = bounds;
    if (H5Sget_select_npoints(mapping.target) == 0)
        return STATUS_OK;
    if (!bounds || !(*whole->end = arena_copy(&search->files->arena, &mapping, sizeof mapping)))
        return NO_MEMORY(search->error);
    if (H5Sget_simple_extent_ndims(mapping.target) != whole->rank ||
        H5Sget_select_bounds(mapping.target, bounds, bounds + rank) < 0)
        return damaged(search);
    whole->end = &(*whole->end)->next;
    whole->parts->mapping_count++;
    for (size_t axis = 0; axis < rank; axis++)
        whole->reached[axis] = max_u64(whole->reached[axis], bounds[rank + axis] + 1);
    return STATUS_OK;
}

/* Numbered sources end at the first that is missing. That is a flaw if the dataset goes further. */
static enum status note_gap(struct search *search, struct virtual_dataset *whole, int axis,
                            hsize_t start, const char *file, const char *path)
{
    if (whole->gap[axis] && whole->gap_start[axis] <= start)
        return STATUS_OK;
    whole->gap_start[axis] = start;
    whole->gap[axis] = arena_printf(&search->files->arena, "\"%s\" in %s", path, file);
    return whole->gap[axis] ? STATUS_OK : NO_MEMORY(search->error);
}

static enum status find_mapping(struct search *search, struct virtual_dataset *whole, size_t index)
{
    char file_pattern[PATH_MAX], path_pattern[PATH_MAX], file[PATH_MAX], path[PATH_MAX];
    bool is_numbered = true;

    if (H5Pget_virtual_filename(whole->creation, index, file_pattern, PATH_MAX) < 0 ||
        H5Pget_virtual_dsetname(whole->creation, index, path_pattern, PATH_MAX) < 0)
        return damaged(search);
    for (uint64_t number = 0; is_numbered; number++) {
        struct hdf5_mapping mapping = {0};

        TRY(keep(search, H5Pget_virtual_vspace(whole->creation, index), &mapping.target));
        TRY(keep(search, H5Pget_virtual_srcspace(whole->creation, index), &mapping.origin));

        hsize_t start = 0;
        int axis = hdf5_unlimited_axis(mapping.target, number, &start);
        is_numbered = expand(file_pattern, number, file);
        is_numbered |= expand(path_pattern, number, path);
        is_numbered &= axis >= 0;
        if (axis >= 0)
            whole->grows[axis] = true;

        enum status status =
            find_source(search, whole->parts->place.file, file, path, &mapping.source);
        if (status == STATUS_BAD_DATA && !search->is_endless)
            return NOTE_FLAW(search, "has the bad virtual source \"%s\" in %s: %s", path, file,
                             search->error->message);
        TRY(status);
        if (!mapping.source)
            return number ? note_gap(search, whole, axis, start, file, path)
                          : NOTE_FLAW(search, "lacks its virtual source \"%s\" in %s", path, file);
        if (!hdf5_mapping_fit(&mapping, number))
            return NOTE_FLAW(search, "needs another shape of its virtual source \"%s\" in %s", path,
                             file);
        TRY(add_mapping(search, whole, mapping));
    }
    return STATUS_OK;
}

static enum status settle_extent(struct search *search, const struct virtual_dataset *whole)
{
    hsize_t dims[H5S_MAX_RANK], max_dims[H5S_MAX_RANK];
    hid_t space = whole->parts->space;

    H5Sget_simple_extent_dims(space, dims, max_dims);
    for (int axis = 0; axis < whole->rank; axis++) {
        if (whole->grows[axis])
            dims[axis] = whole->reached[axis];
        max_dims[axis] = max_u64(max_dims[axis], dims[axis]);
        if (whole->gap[axis] && whole->gap_start[axis] < dims[axis])
            TRY(NOTE_FLAW(search, "lacks its virtual source %s", whole->gap[axis]));
    }
    if (whole->rank && H5Sset_extent_simple(space, whole->rank, dims, max_dims) < 0)
        return damaged(search);
    for (const struct hdf5_mapping *mapping = whole->parts->mappings; mapping;
         mapping = mapping->next)
        if (H5Sextent_copy(mapping->target, space) < 0 || H5Sselect_valid(mapping->target) <= 0)
            return damaged(search);
    return STATUS_OK;
}

static enum status find_fill(struct search *search, hid_t creation, struct hdf5_parts *parts)
{
    H5D_fill_value_t kind = H5D_FILL_VALUE_DEFAULT;

    H5Pfill_value_defined(creation, &kind);
    if (kind == H5D_FILL_VALUE_USER_DEFINED && search->is_indirect)
        return BAD_DATA(search->error, "is virtual and has a fill value of variable length, "
                                       "which is not read");
    if (search->is_indirect || (kind != H5D_FILL_VALUE_USER_DEFINED && search->depth == 0))
        return STATUS_OK; /* The reader starts from zeros. */

    void *fill = arena_alloc(&search->files->arena, H5Tget_size(search->type));
    if (!(parts->fill = fill))
        return NO_MEMORY(search->error);
    return kind != H5D_FILL_VALUE_USER_DEFINED ||
                   H5Pget_fill_value(creation, search->type, fill) >= 0
               ? STATUS_OK
               : damaged(search);
}

static enum status find_sources(struct search *search, hid_t dataset, hid_t creation,
                                struct hdf5_parts *parts)
{
    struct virtual_dataset whole = {parts, creation, &parts->mappings};
    size_t count;

    search->is_endless = search->depth == MAX_VIRTUAL_DEPTH;
    if (search->is_endless)
        return BAD_DATA(search->error, "has virtual sources that loop, or nest more than %d deep",
                        MAX_VIRTUAL_DEPTH);
    if (H5Pget_virtual_count(creation, &count) < 0)
        return damaged(search);
    /* H5Dget_space would look for the sources. A mapping has the extent as it is stored. */
    TRY(keep(search, count ? H5Pget_virtual_vspace(creation, 0) : H5Dget_space(dataset),
             &parts->space));
    whole.rank = H5Sget_simple_extent_ndims(parts->space);
    if (whole.rank < 0 || H5Sselect_all(parts->space) < 0)
        return damaged(search);
    for (size_t index = 0; index < count; index++)
        TRY(find_mapping(search, &whole, index));
    TRY(settle_extent(search, &whole));
    return find_fill(search, creation, parts);
}

static enum status find_parts(struct search *search, struct hdf5_place place, hid_t dataset,
                              const struct hdf5_parts **result)
{
    struct hdf5_parts *parts = arena_alloc(&search->files->arena, sizeof *parts);
    hid_t creation = parts ? H5Dget_create_plist(dataset) : H5I_INVALID_HID;
    enum status status;

    if (creation < 0)
        return parts ? BAD_DATA(search->error, "it is not a dataset that can be read")
                     : NO_MEMORY(search->error);
    parts->place = place;
    parts->is_virtual = H5Pget_layout(creation) == H5D_VIRTUAL;
    parts->cache_bytes = hdf5_prepare_filters(dataset, creation);
    if (parts->is_virtual)
        status = find_sources(search, dataset, creation, parts);
    else if ((status = keep(search, H5Dget_space(dataset), &parts->space)) == STATUS_OK)
        status = find_raw_files(search, dataset, creation, parts);
    if (status == STATUS_OK && search->depth > 0)
        status = check_source(search, dataset, creation);
    parts->source_fills = search->depth == 0 ? search->fills : NULL;
    H5Pclose(creation);
    *result = status == STATUS_OK ? parts : NULL;
    return status;
}

enum status hdf5_parts_find(struct hdf5_part_store *store, struct hdf5_files *files,
                            struct hdf5_place place, hid_t dataset, bool is_indirect,
                            const struct hdf5_parts **parts, struct error *error)
{
    struct search search = {store, files, H5Dget_type(dataset), is_indirect, .error = error};
    enum status status = find_parts(&search, place, dataset, parts);

    H5Tclose(search.type);
    map_clear(&search.seen);
    map_clear(&search.seen_fills);
    return status == STATUS_OK && search.flaw.cause
               ? FAULT(error, search.flaw.cause, "%s", search.flaw.message)
               : status;
}
