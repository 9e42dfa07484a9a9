/* A reference as text: its target's path, then any selection. Addresses differ between files. */
#include "readers/hdf5/decode.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SELECTION_NUMBERS = 1 << 24
};

struct target {
    haddr_t address; /* 0 for a null reference, HADDR_UNDEF for one that leads nowhere. */
    hid_t selection;
    char *foreign_path; /* The file and the path, if the target is in another file. */
    char *attribute;
};

static bool note_path(struct hdf5_file *file, haddr_t address, const char *name)
{
    const void **path = map_slot(&file->paths, &address, sizeof address);

    if (path && !*path)
        *path = arena_printf(&file->arena, "/%s", name);
    return path && *path;
}

static herr_t note_link(hid_t root, const char *name, const H5L_info_t *link, void *file)
{
    (void)root;
    return link->type != H5L_TYPE_HARD || note_path(file, link->u.address, name) ? 0 : -1;
}

/* H5Rget_name would search the whole file for each reference, in an order that storage decides. */
static enum status find_path(struct hdf5_decoding *decoding, haddr_t address, const char **path)
{
    struct hdf5_file *file = decoding->file;
    H5O_info_t root;

    if (!file->paths.root &&
        (H5Oget_info_by_name2(file->id, "/", &root, H5O_INFO_BASIC, H5P_DEFAULT) < 0 ||
         !note_path(file, root.addr, "") ||
         H5Lvisit(file->id, H5_INDEX_NAME, H5_ITER_INC, note_link, file) < 0)) {
        map_clear(&file->paths);
        return BAD_DATA(decoding->error, "refers to objects that cannot be listed");
    }

    const void **slot = map_slot(&file->paths, &address, sizeof address);
    if (!slot)
        return NO_MEMORY(decoding->error);
    *path = *slot;
    return STATUS_OK;
}

/* Closes the object. */
static haddr_t address_of(hid_t object)
{
    H5O_info_t info;
    bool found = H5Oget_info2(object, &info, H5O_INFO_BASIC) >= 0;

    H5Oclose(object);
    return found ? info.addr : HADDR_UNDEF;
}

#if H5_VERSION_GE(1, 12, 0)
static bool is_same_file(const char *path, const char *other_path)
{
    struct stat one, other;

    return stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool open_revised(const struct hdf5_file *file, const char *from, struct target *target)
{
    char name[PATH_MAX], path[PATH_MAX] = "";
    H5R_ref_t reference;

    memcpy(&reference, from, sizeof reference);

    H5R_type_t type = H5Rget_type(&reference);
    if (H5Rget_file_name(&reference, name, sizeof name) < 0)
        return false;
    if (H5Fget_name(file->id, path, sizeof path) >= 0 && is_same_file(name, path))
        target->address = address_of(H5Ropen_object(&reference, H5P_DEFAULT, H5P_DEFAULT));
    else if (H5Rget_obj_name(&reference, H5P_DEFAULT, path, sizeof path) < 0 ||
             asprintf(&target->foreign_path, "%s/%s", name, path) < 0)
        return false;
    if (type == H5R_DATASET_REGION1 || type == H5R_DATASET_REGION2)
        return (target->selection = H5Ropen_region(&reference, H5P_DEFAULT, H5P_DEFAULT)) >= 0;
    return type != H5R_ATTR || (H5Rget_attr_name(&reference, name, sizeof name) >= 0 &&
                                (target->attribute = strdup(name)));
}
#endif

static bool open_target(const struct hdf5_decoding *decoding, const char *from,
                        struct target *target)
{
    const struct hdf5_type *type = decoding->leaf->type;
    hid_t file = decoding->file->id;

    if (from[0] == 0 && memcmp(from, from + 1, type->size - 1) == 0)
        return true;
#if H5_VERSION_GE(1, 12, 0)
    if (type->reference_style == REFERENCE_REVISED)
        return open_revised(decoding->file, from, target);
#endif
    if (type->reference_style == REFERENCE_OBJECT) {
        memcpy(&target->address, from, sizeof target->address);
        return true;
    }
    target->address = address_of(H5Rdereference2(file, H5P_DEFAULT, H5R_DATASET_REGION, from));
    return (target->selection = H5Rget_region(file, H5R_DATASET_REGION, from)) >= 0;
}

static void put_corners(FILE *out, const hsize_t *numbers, size_t count, size_t rank, bool paired)
{
    for (size_t at = 0; at < count; at++) {
        const char *before = at % rank ? "," : paired && at / rank % 2 ? "-(" : " (";

        fprintf(out, "%s%llu%s", before, (unsigned long long)numbers[at],
                (at + 1) % rank ? "" : ")");
    }
}

static bool put_selection(FILE *out, hid_t space)
{
    H5S_sel_type type = H5Sget_select_type(space);
    int rank = H5Sget_simple_extent_ndims(space);
    hssize_t selected = H5Sget_select_npoints(space);
    bool is_points = type == H5S_SEL_POINTS;

    if (rank <= 0 || selected <= 0) {
        fputs(selected ? " ()" : " nothing", out);
        return rank >= 0 && selected >= 0;
    }

    hsize_t parts = (hsize_t)(is_points             ? selected
                              : type == H5S_SEL_ALL ? 1
                                                    : H5Sget_select_hyper_nblocks(space));
    size_t per_part = (size_t)rank * (is_points ? 1 : 2);
    hsize_t *numbers = parts <= MAX_SELECTION_NUMBERS / per_part
                           ? calloc(parts * per_part, sizeof *numbers)
                           : NULL;
    bool listed = numbers && (is_points ? H5Sget_select_elem_pointlist(space, 0, parts, numbers)
                              : type == H5S_SEL_ALL
                                  ? H5Sget_select_bounds(space, numbers, numbers + rank)
                                  : H5Sget_select_hyper_blocklist(space, 0, parts, numbers)) >= 0;
    if (listed)
        put_corners(out, numbers, parts * per_part, (size_t)rank, !is_points);
    free(numbers);
    return listed;
}

static enum status store(struct hdf5_decoding *decoding, const char *path, const char *text,
                         size_t selection_start, struct bytes *value)
{
    size_t size = strlen(text);
    struct hdf5_reference *reference = hdf5_allocate(decoding, sizeof *reference + size + 1);

    if (!reference)
        return hdf5_refusal(decoding);
    reference->path = path;
    reference->selection = reference->text + selection_start;
    *value = (struct bytes){memcpy(reference->text, text, size + 1), size};
    return STATUS_OK;
}

static enum status spell(struct hdf5_decoding *decoding, const struct target *target,
                         struct bytes *value)
{
    const char *path = NULL;
    char *text = NULL;
    size_t size;

    if (target->address)
        TRY(find_path(decoding, target->address, &path));

    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NO_MEMORY(decoding->error);
    fputs(path                   ? path
          : target->foreign_path ? target->foreign_path
          : target->address      ? "dangling"
                                 : "null",
          out);
    if (target->attribute)
        fprintf(out, "@%s", target->attribute);

    size_t selection_start = (size_t)ftell(out);
    enum status status =
        target->selection < 0 || put_selection(out, target->selection)
            ? STATUS_OK
            : BAD_DATA(decoding->error, "selects a region of more than the limit of %d coordinates",
                       MAX_SELECTION_NUMBERS);
    if (fclose(out) != 0)
        status = NO_MEMORY(decoding->error);
    if (status == STATUS_OK)
        status = store(decoding, target->attribute ? NULL : path, text, selection_start, value);
    free(text);
    return status;
}

enum status hdf5_reference_decode(struct hdf5_decoding *decoding, const char *from,
                                  struct bytes *value)
{
    struct target target = {.selection = H5I_INVALID_HID};
    enum status status = open_target(decoding, from, &target)
                             ? spell(decoding, &target, value)
                             : BAD_DATA(decoding->error, "has a reference that cannot be resolved");

    if (target.selection >= 0)
        H5Sclose(target.selection);
    free(target.foreign_path);
    free(target.attribute);
    return status;
}
