/*
 * A reader for a file that no --layout can describe: frames to the end of the file, each a particle
 * count, that many x, y, z positions, and one bit a particle that says whether it is alive.
 */
#include <simverify_reader.h>
#include <stdio.h>

static int unpack_bits(simverify_bytes *bytes, uint64_t first, size_t count, void *values)
{
    uint8_t *alive = values, packed = 0;

    for (uint64_t bit = first; bit < first + count; bit++) {
        if ((bit == first || bit % 8 == 0) && bytes->read(bytes, bit / 8, &packed, 1) != 0)
            return 1;
        *alive++ = packed >> bit % 8 & 1;
    }
    return 0;
}

static void describe(simverify_file *file)
{
    for (unsigned frame = 0; file->bytes_left(file) > 0; frame++) {
        char name[64];

        snprintf(name, sizeof name, "frame%u/particles", frame);
        uint64_t particles = file->count(file, name, SIMVERIFY_U32);
        file->require(file, particles > 0, "a frame has no particles");

        snprintf(name, sizeof name, "frame%u/position", frame);
        file->field(file,
                    &(simverify_field){
                        .name = name, .type = SIMVERIFY_F32, .rank = 2, .shape = {particles, 3}});

        snprintf(name, sizeof name, "frame%u/alive", frame);
        file->field(file, &(simverify_field){.name = name,
                                             .type = SIMVERIFY_U8,
                                             .rank = 1,
                                             .shape = {particles},
                                             .is_exact = 1,
                                             .decode = unpack_bits,
                                             .stored_size = (particles + 7) / 8});
    }
}

const simverify_reader simverify_plugin = {
    .interface_version = SIMVERIFY_READER_INTERFACE,
    .name = "frames",
    .describe = describe,
    .rel = 1e-5,
};
