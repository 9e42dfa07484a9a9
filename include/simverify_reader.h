/*
 * A reader of your own, for `--reader path/to/yours.so`. It links against nothing:
 *
 *     cc -shared -fPIC $(pkg-config --cflags simverify) yours.c -o yours.so
 *
 * It describes a binary file from its first byte to its last; simverify reads and judges the
 * values.
 */
#ifndef SIMVERIFY_READER_H
#define SIMVERIFY_READER_H

#include "simverify.h"

#ifdef __cplusplus
extern "C" {
#endif

/* simverify loads readers of its own interface version and of every earlier one. */
#define SIMVERIFY_READER_INTERFACE 1

/* The bytes that a decoded field takes up in the file. */
typedef struct simverify_bytes simverify_bytes;
struct simverify_bytes {
    uint64_t size;
    /* `offset` counts from the first of them. Returns 0 on success. */
    int (*read)(simverify_bytes *bytes, uint64_t offset, void *buffer, size_t size);
};

typedef struct simverify_field {
    const char *name; /* Unique in the file. It is copied. */
    simverify_type type;
    int rank;
    size_t shape[SIMVERIFY_MAX_RANK];
    int is_exact; /* Indices and the like: no tolerance applies. */
    int is_big_endian;
    /*
     * Optional, for values that are not stored one after another, and take `stored_size` bytes.
     * Fills in `count` values from number `first` on, and returns 0 unless the bytes are malformed.
     * It is called in any order, from several threads at once, and more than once for the same
     * values, to see that it writes every byte of them. A complex number is two values.
     */
    int (*decode)(simverify_bytes *bytes, uint64_t first, size_t count, void *values);
    uint64_t stored_size;
} simverify_field;

/*
 * The file being described. After its first problem the calls do nothing and return 0, so a
 * description needs no checks of its own.
 */
typedef struct simverify_file simverify_file;
struct simverify_file {
    /* The next bytes are this field. */
    void (*field)(simverify_file *file, const simverify_field *field);
    /* The next bytes are a little-endian integer, not negative, that must match exactly. */
    uint64_t (*count)(simverify_file *file, const char *name, simverify_type type);
    /* Copies the next bytes without moving past them. */
    void (*peek)(simverify_file *file, void *buffer, size_t size);
    uint64_t (*bytes_left)(simverify_file *file);
    /* Unless `holds`, the file is malformed, for this reason. */
    void (*require)(simverify_file *file, int holds, const char *reason);
};

typedef struct simverify_reader {
    int interface_version; /* SIMVERIFY_READER_INTERFACE */
    const char *name;
    void (*describe)(simverify_file *file);
    double abs, rel, peak, ulp, atol, rtol; /* The default tolerance. */
    int shares_peak;                        /* One peak covers all the fields. */
} simverify_reader;

/* Your shared object defines this. */
SIMVERIFY_EXPORT extern const simverify_reader simverify_plugin;

#ifdef __cplusplus
}
#endif

#endif
