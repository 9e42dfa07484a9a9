/* Integers, floats and bitfields in any layout that HDF5 can describe. */
#ifndef READERS_HDF5_NUMBER_H
#define READERS_HDF5_NUMBER_H

#include <hdf5.h>

#include "compare/model/dtype.h"

struct bit_range {
    size_t first, count;
};

struct hdf5_number {
    enum dtype dtype;
    size_t size;
    bool is_plain; /* Stored as `dtype` is, but perhaps for the byte order. */
    bool is_wide;  /* `dtype` cannot hold every value. */
    bool big_endian, is_signed, has_hidden_bit;
    struct bit_range value, exponent, fraction;
    size_t sign_bit;
    long bias;
};

/* Needs the HDF5 lock. Returns false for a layout that makes no sense, or a VAX's. */
bool hdf5_number_describe(hid_t type, struct hdf5_number *number);

/* Converts values that lie `stride` bytes apart to `dtype`. False if one would lose a bit. */
bool hdf5_number_decode(const struct hdf5_number *number, const char *from, ptrdiff_t stride,
                        size_t count, void *values);

/* An integer of up to 64 bits, with its sign extended. */
uint64_t hdf5_number_integer(const struct hdf5_number *number, const char *from);

/* Spells the bits in hexadecimal, in at most hdf5_number_hex_size bytes. Returns the length. */
size_t hdf5_number_hex(const struct hdf5_number *number, const char *from, char *text);

static inline size_t hdf5_number_hex_size(const struct hdf5_number *number)
{
    return sizeof "0x" + 2 * number->size;
}

#endif
