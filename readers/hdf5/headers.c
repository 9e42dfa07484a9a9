/*
 * Describes a dataset without opening it, if its header repeats that of one that was opened.
 *
 * Opening and closing a dataset takes HDF5 some 20 microseconds, and milliseconds for a compound of
 * a thousand members. Yet files often hold thousands whose headers differ only in the address of
 * their values. Equal bytes mean the same to HDF5, so nothing here needs to understand a header: it
 * only finds where the address that HDF5 gave stands in it.
 */
#include <string.h>

#include "readers/hdf5/walk.h"

enum {
    ADDRESS_BYTES = sizeof(uint64_t),
    CHECKSUM_BYTES = 4,
    MAX_HEADER_BYTES = 512, /* That of a plain dataset has 272 to 284. */
    MAX_KEYS = 8192,
};

static bool read_header(struct hdf5_place place, uint64_t base, char *bytes, size_t size)
{
    struct error ignored; /* HDF5 will meet the same problem, and it is reported then. */

    return input_read(&place.file->input, base + place.address, bytes, size, &ignored) == STATUS_OK;
}

/* Returns false unless the file's addresses have 8 bytes. */
static bool find_base(hid_t file, uint64_t *base)
{
    hid_t creation = H5Fget_create_plist(file);
    size_t address_size = 0;
    hsize_t user_block = 0;
    bool is_usual = H5Pget_sizes(creation, &address_size, NULL) >= 0 &&
                    H5Pget_userblock(creation, &user_block) >= 0 && address_size == ADDRESS_BYTES;

    H5Pclose(creation);
    *base = user_block;
    return is_usual;
}

static bool find_address(const char *bytes, uint64_t address, struct header_pattern *pattern)
{
    const char *end = bytes + pattern->size;
    const char *found = memmem(bytes, pattern->size, &address, ADDRESS_BYTES);

    if (!found || memmem(found + 1, (size_t)(end - found - 1), &address, ADDRESS_BYTES))
        return false;
    pattern->address_at = (size_t)(found - bytes);
    return found != bytes;
}

/* Where the form of such a header is kept. NULL if memory runs out. */
static const void **form_slot(struct hdf5_headers *headers, const struct header_pattern *pattern,
                              const char *bytes)
{
    struct {
        struct header_pattern pattern;
        char bytes[MAX_HEADER_BYTES];
    } key;

    key.pattern = *pattern;
    memcpy(key.bytes, bytes, pattern->size);
    if (pattern->address_at)
        memset(key.bytes + pattern->address_at, 0, ADDRESS_BYTES);
    if (headers->key_count >= MAX_KEYS) {
        map_clear(&headers->forms);
        headers->key_count = 0;
    }

    const void **slot = map_slot(&headers->forms, &key, sizeof key.pattern + pattern->size);
    headers->key_count += slot && !*slot;
    return slot;
}

void hdf5_header_remember(struct hdf5_headers *headers, hid_t dataset, const struct hdf5_node *node)
{
    const struct hdf5_form *form = node->form;
    char bytes[MAX_HEADER_BYTES];
    H5O_info_t info;

    /* Only a form that comes twice is likely to come again, and chunks have no one address. */
    if (!form->is_shared || node->parts || form->chunk)
        return;
    if (headers->file != node->place.file) {
        map_clear(&headers->forms);
        *headers = (struct hdf5_headers){0};
        if (!find_base(node->place.file->id, &headers->base))
            return;
        headers->file = node->place.file;
    }
    if (H5Oget_info2(dataset, &info, H5O_INFO_HDR) < 0 || info.hdr.nchunks != 1 ||
        info.hdr.space.total > sizeof bytes || info.hdr.space.total <= CHECKSUM_BYTES)
        return;

    size_t checksum_size = info.hdr.version > 1 ? CHECKSUM_BYTES : 0, at = 0;
    struct header_pattern pattern = {info.hdr.space.total - checksum_size, 0, checksum_size};
    if (!read_header(node->place, headers->base, bytes, pattern.size) ||
        (form->route == ROUTE_CONTIGUOUS &&
         !find_address(bytes, node->byte_offset - headers->base, &pattern)))
        return;

    const void **slot = form_slot(headers, &pattern, bytes);
    if (slot)
        *slot = form;
    while (at < MAX_HEADER_PATTERNS &&
           memcmp(&headers->patterns[at], &pattern, sizeof pattern) != 0)
        at++;
    if (at == MAX_HEADER_PATTERNS)
        headers->patterns[headers->pattern_count++ % MAX_HEADER_PATTERNS] = pattern;
}

static bool take_form(const struct hdf5_headers *headers, const struct header_pattern *pattern,
                      const char *bytes, const struct hdf5_form *form, struct hdf5_node *node)
{
    const struct hdf5_file *file = node->place.file;
    uint64_t address = 0, room = file->input.size - headers->base;
    H5O_type_t type;

    if (pattern->address_at) {
        memcpy(&address, bytes + pattern->address_at, ADDRESS_BYTES);
        if (address > room || form->shape.count * form->type->size > room - address)
            return false;
    }
    /* Asking for an object's type makes HDF5 test the checksum, at a fraction of an opening. */
    if (pattern->checksum_size &&
        H5Rget_obj_type2(file->id, H5R_OBJECT, &node->place.address, &type) < 0)
        return false;
    node->form = form;
    node->byte_offset = headers->base + address;
    return true;
}

bool hdf5_header_recognise(struct hdf5_headers *headers, struct hdf5_node *node)
{
    uint64_t room = node->place.file->input.size - headers->base;
    char bytes[MAX_HEADER_BYTES];

    if (headers->file != node->place.file || !headers->pattern_count || node->place.address >= room)
        return false;

    size_t size = min_u64(sizeof bytes, room - node->place.address);
    if (!read_header(node->place, headers->base, bytes, size))
        return false;
    for (size_t at = 0; at < min_u64(headers->pattern_count, MAX_HEADER_PATTERNS); at++) {
        const struct header_pattern *pattern = &headers->patterns[at];
        const void **form = pattern->size <= size ? form_slot(headers, pattern, bytes) : NULL;

        if (form && *form)
            return take_form(headers, pattern, bytes, *form, node);
    }
    return false;
}
