/* The records and their offsets are those of PKWARE's APPNOTE.TXT, section 4.3. */
#include "readers/input/zip.h"

#include <libdeflate.h>
#include <string.h>

#include "readers/input/decompress.h"
#include "readers/input/spool.h"

enum {
    END_BYTES = 22,
    LOCATOR_BYTES = 20,
    END64_BYTES = 56,
    ENTRY_BYTES = 46,
    LOCAL_BYTES = 30,
    METHOD_DEFLATE = 8,
    MAX_MEMBERS = 1000000,
    MAX_DIRECTORY_BYTES = 256 << 20,
    /*
     * A stored member's checksum costs another pass over it, which only a small archive hides. Its
     * values are judged one by one in any case, and damage cannot spread as it does when deflated.
     */
    MAX_CHECKSUMMED_BYTES = 64 << 20,
};

struct directory {
    uint64_t count, size, offset;
};

static uint64_t number_at(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;

    memcpy(&number, bytes, size);
    return number;
}

static enum status damaged(const struct zip *zip, const char *problem, struct error *error)
{
    return BAD_DATA(error, "%s: the zip archive is damaged: %s", zip->archive->path, problem);
}

/* The end record is last but for a comment, whose length it gives. */
static enum status find_end(const struct zip *zip, uint64_t *offset, struct directory *directory,
                            struct error *error)
{
    uint8_t tail[END_BYTES + UINT16_MAX];
    size_t size = zip->archive->size < sizeof tail ? zip->archive->size : sizeof tail;

    TRY(input_read(zip->archive, zip->archive->size - size, tail, size, error));
    for (size_t back = END_BYTES; back <= size; back++) {
        const uint8_t *end = tail + size - back;

        if (memcmp(end, "PK\5\6", 4) == 0 && number_at(end + 20, 2) == back - END_BYTES) {
            *offset = zip->archive->size - back;
            *directory = (struct directory){number_at(end + 10, 2), number_at(end + 12, 4),
                                            number_at(end + 16, 4)};
            return STATUS_OK;
        }
    }
    return BAD_DATA(error, "%s: the zip archive is cut short, or has extra bytes after its end",
                    zip->archive->path);
}

static enum status find_directory(const struct zip *zip, struct directory *directory,
                                  struct error *error)
{
    uint8_t locator[LOCATOR_BYTES] = {0}, end64[END64_BYTES];
    uint64_t end;

    TRY(find_end(zip, &end, directory, error));
    if (end >= LOCATOR_BYTES)
        TRY(input_read(zip->archive, end - LOCATOR_BYTES, locator, sizeof locator, error));
    if (memcmp(locator, "PK\6\7", 4) == 0) {
        uint64_t after = end - LOCATOR_BYTES;

        end = number_at(locator + 8, 8);
        TRY(input_read(zip->archive, end, end64, sizeof end64, error));
        if (memcmp(end64, "PK\6\6", 4) != 0 || end + 12 + number_at(end64 + 4, 8) != after)
            return damaged(zip, "its ZIP64 end record is not where it says", error);
        *directory = (struct directory){number_at(end64 + 32, 8), number_at(end64 + 40, 8),
                                        number_at(end64 + 48, 8)};
    }
    if (directory->size > end || directory->offset != end - directory->size ||
        directory->count > directory->size / ENTRY_BYTES)
        return damaged(zip, "its directory is not where it says", error);
    if (directory->count > MAX_MEMBERS || directory->size > MAX_DIRECTORY_BYTES)
        return BAD_DATA(error,
                        "%s: the zip archive is over the limit of 1,000,000 members or of 256 MiB "
                        "of names",
                        zip->archive->path);
    return STATUS_OK;
}

/* A number too large for the entry is all ones there, and comes in the extra field with id 1. */
static void take_wide_numbers(struct zip_member *member, const uint8_t *extra, const uint8_t *end)
{
    uint64_t *const numbers[] = {&member->size, &member->packed_size, &member->header_offset};

    while (end - extra >= 4 && number_at(extra, 2) != 1)
        extra += (uint64_t)(end - extra - 4) < number_at(extra + 2, 2)
                     ? (uint64_t)(end - extra)
                     : 4 + number_at(extra + 2, 2);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (*numbers[i] == UINT32_MAX && end - extra >= 12) {
            *numbers[i] = number_at(extra + 4, 8);
            extra += 8;
        }
    }
}

static enum status take_entry(struct zip *zip, const uint8_t **at, const uint8_t *end,
                              struct arena *arena, struct error *error)
{
    const uint8_t *entry = *at;

    if (end - entry < ENTRY_BYTES || memcmp(entry, "PK\1\2", 4) != 0)
        return damaged(zip, "its directory lacks an entry", error);

    size_t name_bytes = number_at(entry + 28, 2), extra_bytes = number_at(entry + 30, 2);
    size_t all_bytes = ENTRY_BYTES + name_bytes + extra_bytes + number_at(entry + 32, 2);
    if (all_bytes > (size_t)(end - entry))
        return damaged(zip, "an entry runs past its directory", error);
    *at += all_bytes;

    struct zip_member *member = &zip->members[zip->count++];
    uint64_t method = number_at(entry + 10, 2), is_encrypted = entry[8] & 1;
    const uint8_t *extra = entry + ENTRY_BYTES + name_bytes;

    *member = (struct zip_member){.name = arena_copy(arena, entry + ENTRY_BYTES, name_bytes),
                                  .is_deflated = method == METHOD_DEFLATE,
                                  .checksum = (uint32_t)number_at(entry + 16, 4),
                                  .packed_size = number_at(entry + 20, 4),
                                  .size = number_at(entry + 24, 4),
                                  .header_offset = number_at(entry + 42, 4)};
    take_wide_numbers(member, extra, extra + extra_bytes);
    if (!member->name)
        return NO_MEMORY(error);
    if (is_encrypted || (method && !member->is_deflated))
        return BAD_DATA(error, "%s: the member \"%s\" is %s, which is not supported",
                        zip->archive->path, member->name,
                        is_encrypted ? "encrypted" : "neither stored nor deflated");
    return STATUS_OK;
}

enum status zip_list(struct zip *zip, struct arena *arena, struct error *error)
{
    struct directory directory;

    TRY(find_directory(zip, &directory, error));

    uint8_t *entries = arena_alloc(arena, directory.size);
    zip->members = arena_alloc(arena, directory.count * sizeof *zip->members);
    if (!entries || !zip->members)
        return NO_MEMORY(error);
    TRY(input_read(zip->archive, directory.offset, entries, directory.size, error));

    const uint8_t *at = entries, *end = entries + directory.size;
    for (uint64_t room = directory.offset; zip->count < directory.count;) {
        TRY(take_entry(zip, &at, end, arena, error));
        /* Members that overlap would let a small file ask for any amount of work. */
        if (__builtin_sub_overflow(room, zip->members[zip->count - 1].packed_size, &room))
            return damaged(zip, "its members are larger than it is", error);
    }
    return at == end ? STATUS_OK : damaged(zip, "its directory has too many entries", error);
}

static enum status verify(const struct zip_member *member, struct error *error)
{
    const struct input *contents = &member->contents;
    uint8_t bytes[64 << 10];
    uint32_t checksum = 0;

    for (uint64_t done = 0; done < contents->size; done += sizeof bytes) {
        size_t size = contents->size - done < sizeof bytes ? contents->size - done : sizeof bytes;

        TRY(input_read(contents, done, bytes, size, error));
        checksum = libdeflate_crc32(checksum, bytes, size);
    }
    if (checksum != member->checksum)
        return BAD_DATA(error, "%s: the member \"%s\" fails its checksum", contents->path,
                        member->name);
    return STATUS_OK;
}

static enum status inflate_member(struct zip *zip, struct zip_member *member, struct error *error)
{
    if (!zip->spool->is_spooled)
        TRY(spool_begin(zip->archive, zip->spool, error));
    member->offset = zip->spool->size;
    TRY(decompress(&member->contents, &deflate_codec, zip->spool, error));
    member->contents = input_slice(zip->spool, member->offset, zip->spool->size - member->offset);
    return STATUS_OK;
}

enum status zip_unpack(struct zip *zip, struct zip_member *member, struct error *error)
{
    const struct input *archive = zip->archive;
    uint8_t local[LOCAL_BYTES];

    if (member->contents.path)
        return STATUS_OK;
    TRY(input_read(archive, member->header_offset, local, sizeof local, error));
    member->offset =
        member->header_offset + LOCAL_BYTES + number_at(local + 26, 2) + number_at(local + 28, 2);
    if (memcmp(local, "PK\3\4", 4) != 0 || member->offset + member->packed_size > archive->size)
        return damaged(zip, "a member is not where the directory says", error);
    member->contents = input_slice(archive, member->offset, member->packed_size);
    if (member->is_deflated)
        TRY(inflate_member(zip, member, error));
    if (member->contents.size != member->size)
        return damaged(zip, "a member has another size than the directory says", error);

    /* PyTorch can be told to leave its checksums 0. */
    if (member->is_deflated || (member->checksum && archive->size <= MAX_CHECKSUMMED_BYTES))
        TRY(verify(member, error));
    return STATUS_OK;
}
