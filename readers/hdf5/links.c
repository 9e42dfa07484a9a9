#include "readers/hdf5/links.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A path that needs more links than this is taken for a loop. HDF5 itself gives up after 16. */
enum {
    MAX_HOPS = 64
};

struct search {
    struct hdf5_files *files;
    struct arena *arena;
    int hops;
    struct error *error;
};

static bool describe_link(hid_t group, const char *name, const H5L_info_t *info,
                          struct arena *arena, struct hdf5_link *link)
{
    *link = (struct hdf5_link){arena_copy(arena, name, strlen(name)), info->type};
    if (info->type == H5L_TYPE_HARD) {
        link->address = info->u.address;
        return link->name;
    }

    size_t size = info->u.val_size;
    unsigned char *value = arena_alloc(arena, size + 1);
    if (!link->name || !value || H5Lget_val(group, name, value, size, H5P_DEFAULT) < 0)
        return false;
    if (info->type == H5L_TYPE_EXTERNAL)
        return H5Lunpack_elink_val(value, size, NULL, &link->file, &link->path) >= 0;
    if (info->type == H5L_TYPE_SOFT) {
        link->path = (const char *)value;
        return true;
    }

    /* Only its own plugin knows what a user-defined link means. */
    char *digits = arena_alloc(arena, 2 * size + 8);
    for (size_t at = 0; digits && at <= size; at++)
        snprintf(digits + 2 * at, 3, "%02x", at < size ? value[at] : (unsigned char)info->type);
    link->path = digits;
    return digits;
}

static struct hdf5_link *push(struct hdf5_listing *listing)
{
    if (listing->count == listing->capacity) {
        size_t capacity = 2 * listing->capacity + 8;
        struct hdf5_link *links = reallocarray(listing->links, capacity, sizeof *links);

        if (!links)
            return NULL;
        listing->links = links;
        listing->capacity = capacity;
    }
    return &listing->links[listing->count++];
}

static herr_t add_link(hid_t group, const char *name, const H5L_info_t *info, void *context)
{
    struct hdf5_listing *listing = context;
    struct hdf5_link *link = push(listing);

    return link && describe_link(group, name, info, &listing->arena, link) ? 0 : -1;
}

static herr_t add_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context)
{
    const H5L_info_t plain = {.type = H5L_TYPE_HARD};

    (void)info;
    return add_link(object, name, &plain, context);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct hdf5_link *)left)->name, ((const struct hdf5_link *)right)->name);
}

static bool sort(struct hdf5_listing *listing, herr_t listed)
{
    if (listed >= 0 && listing->count)
        qsort(listing->links, listing->count, sizeof *listing->links, by_name);
    return listed >= 0;
}

bool hdf5_list_links(hid_t group, struct hdf5_listing *listing)
{
    return sort(listing, H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, add_link, listing));
}

bool hdf5_list_attributes(hid_t object, struct hdf5_listing *listing)
{
    return sort(listing,
                H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, add_attribute, listing));
}

void hdf5_listing_clear(struct hdf5_listing *listing)
{
    free(listing->links);
    arena_clear(&listing->arena);
    *listing = (struct hdf5_listing){0};
}

struct stem {
    const char *text;
    size_t length;
};

static int by_stem(const void *key, const void *link)
{
    const struct stem *stem = key;
    const char *name = ((const struct hdf5_link *)link)->name;
    int order = strncmp(stem->text, name, stem->length);

    return order ? order : -(name[stem->length] != '\0');
}

bool hdf5_listing_has(const struct hdf5_listing *listing, const char *name)
{
    return listing->count && bsearch(&(struct hdf5_link){name}, listing->links, listing->count,
                                     sizeof *listing->links, by_name);
}

bool hdf5_listing_has_stem(const struct hdf5_listing *listing, const char *name)
{
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        if (bsearch(&(struct stem){name, (size_t)(dot - name)}, listing->links, listing->count,
                    sizeof *listing->links, by_stem))
            return true;
    return false;
}

enum status hdf5_root(struct hdf5_file *file, struct hdf5_place *root, struct error *error)
{
    H5O_info_t info;

    TRY(hdf5_file_hold(file, error));

    bool found = H5Oget_info_by_name2(file->id, "/", &info, H5O_INFO_BASIC, H5P_DEFAULT) >= 0;
    hdf5_file_release(file);
    if (!found)
        return BAD_DATA(error, "%s: the root group is damaged", file->input.path);
    *root = (struct hdf5_place){file, info.addr};
    return STATUS_OK;
}

static enum status look_up(struct search *search, const char *name, struct hdf5_place *place,
                           struct hdf5_link *link)
{
    struct hdf5_file *file = place->file;
    H5L_info_t info;

    TRY(hdf5_file_hold(file, search->error));

    hid_t group = hdf5_open_object(*place);
    htri_t exists = group < 0                         ? -1
                    : H5Iget_type(group) == H5I_GROUP ? H5Lexists(group, name, H5P_DEFAULT)
                                                      : 0;
    if (exists > 0 && (H5Lget_info(group, name, &info, H5P_DEFAULT) < 0 ||
                       !describe_link(group, name, &info, search->arena, link)))
        exists = -1;
    H5Oclose(group);
    hdf5_file_release(file);
    if (exists < 0)
        return BAD_DATA(search->error, "%s: the group that holds \"%s\" is damaged",
                        file->input.path, name);
    if (!exists)
        place->file = NULL;
    return STATUS_OK;
}

static enum status follow(struct search *search, struct hdf5_link link, struct hdf5_place *place);

static enum status find_link(struct search *search, const char *path, struct hdf5_place *place,
                             struct hdf5_link *link)
{
    char *names = arena_copy(search->arena, path, strlen(path));

    if (!names)
        return NO_MEMORY(search->error);
    if (path[0] == '/')
        TRY(hdf5_root(place->file, place, search->error));
    *link = (struct hdf5_link){"", H5L_TYPE_HARD, place->address};
    for (char *name; place->file && (name = strsep(&names, "/"));) {
        if (!name[0] || strcmp(name, ".") == 0)
            continue;
        TRY(follow(search, *link, place));
        if (place->file)
            TRY(look_up(search, name, place, link));
    }
    return STATUS_OK;
}

static enum status find_file(struct search *search, const char *name, struct hdf5_place *place)
{
    const struct hdf5_file *owner = place->file;
    const char *slash = strrchr(name, '/');

    TRY(hdf5_files_find(search->files, owner, name, &place->file, search->error));
    /* Writers often name a neighbour by its path from their own working directory. */
    if (!place->file && slash)
        TRY(hdf5_files_find(search->files, owner, slash + 1, &place->file, search->error));
    /* Its neighbours were probably compressed with it, and must not be taken for absent. */
    if (!place->file && owner->input.is_spooled)
        return BAD_DATA(search->error,
                        "\"%s\" is missing; only the file that is named can be compressed", name);
    return place->file ? hdf5_root(place->file, place, search->error) : STATUS_OK;
}

static enum status follow(struct search *search, struct hdf5_link link, struct hdf5_place *place)
{
    while (place->file && link.type != H5L_TYPE_HARD) {
        if (++search->hops > MAX_HOPS || (link.type != H5L_TYPE_SOFT && !link.file))
            place->file = NULL;
        else if (link.file)
            TRY(find_file(search, link.file, place));
        if (place->file)
            TRY(find_link(search, link.path, place, &link));
    }
    place->address = link.address;
    return STATUS_OK;
}

enum status hdf5_follow(struct hdf5_files *files, const struct hdf5_link *link,
                        struct hdf5_place *place, struct error *error)
{
    struct arena arena = {0};
    enum status status = follow(&(struct search){files, &arena, 0, error}, *link, place);

    arena_clear(&arena);
    return status;
}

enum status hdf5_find_link(struct hdf5_files *files, const char *path, struct hdf5_place *place,
                           struct hdf5_link *link, struct arena *arena, struct error *error)
{
    return find_link(&(struct search){files, arena, 0, error}, path, place, link);
}
