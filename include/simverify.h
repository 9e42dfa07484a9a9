/*
 * simverify's C interface, for C, C++ and CUDA host code.
 *
 * No function prints or exits, and any may be called from several threads at once.
 * Later releases only add functions, enumerators, and members at the end of options and results.
 */
#ifndef SIMVERIFY_H
#define SIMVERIFY_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SIMVERIFY_EXPORT __attribute__((visibility("default")))
#define SIMVERIFY_MAX_RANK 8

/* The same numbers as the program's exit codes. */
typedef enum simverify_verdict {
    SIMVERIFY_PASS = 0,
    SIMVERIFY_FAIL = 1, /* The output is at fault. */
    SIMVERIFY_ERROR = 2 /* Nothing can be said: the golden or the call is bad. */
} simverify_verdict;

typedef enum simverify_type {
    SIMVERIFY_I8 = 1,
    SIMVERIFY_I16,
    SIMVERIFY_I32,
    SIMVERIFY_I64,
    SIMVERIFY_U8,
    SIMVERIFY_U16,
    SIMVERIFY_U32,
    SIMVERIFY_U64,
    SIMVERIFY_E4M3FN,
    SIMVERIFY_E5M2,
    SIMVERIFY_F16,
    SIMVERIFY_BF16,
    SIMVERIFY_F32,
    SIMVERIFY_F64,
    SIMVERIFY_C64,
    SIMVERIFY_C128
} simverify_type;

/* A row-major array in host memory. One of rank 1 takes the other side's shape. */
typedef struct simverify_array {
    const void *data;
    simverify_type type;
    int rank;
    size_t shape[SIMVERIFY_MAX_RANK];
} simverify_array;

/*
 * Start from simverify_default_options(). Members mean what `simverify diff`'s options of the same
 * names mean, and 0 or NULL is "not given". A null pointer to options gives none. `reader` names a
 * built-in reader.
 */
typedef struct simverify_options {
    size_t size; /* Of this struct in the caller's build. */
    double abs, rel, peak, ulp, digits, atol, rtol;
    double total, mean, l2;
    double outliers, cap_abs, cap_rel;
    int fail_on_nan, signed_zeros, nan_payloads;
    int threads;        /* At most this many; 0 for OMP_NUM_THREADS, or else every core. */
    size_t block[3];    /* A thread block's x, y and z. */
    const char *reader; /* For a golden file. With neither, one without a signature is raw. */
    const char *layout;
    const char *field; /* The one to compare, if the golden file has several. */
} simverify_options;

/* Made by the library, never NULL. Strings are never NULL, and last until it is freed. */
typedef struct simverify_result {
    simverify_verdict verdict;
    const char *reason;    /* "" for a pass. */
    const char *pattern;   /* Such as "lane"; "" unless values differ. */
    const char *diagnosis; /* The evidence for the pattern. */
    uint64_t compared, mismatches, outliers;
    uint64_t worst_index; /* Flat, with two indices for each complex number. */
    uint64_t max_ulp_error;
    double max_abs_error, max_rel_error, rms_error;
    double tolerance_used; /* 1 is all of it. */
} simverify_result;

static inline simverify_options simverify_default_options(void)
{
    simverify_options options;

    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    return options;
}

SIMVERIFY_EXPORT const simverify_result *simverify_compare(const simverify_array *golden,
                                                           const simverify_array *output,
                                                           const simverify_options *options);

SIMVERIFY_EXPORT const simverify_result *simverify_compare_file(const char *golden_path,
                                                                const simverify_array *output,
                                                                const simverify_options *options);

/* Each replaces the file at `path` whole, and gives "pass", or changes nothing and gives "error".
 */
SIMVERIFY_EXPORT const simverify_result *simverify_write_npy(const char *path,
                                                             const simverify_array *array);
SIMVERIFY_EXPORT const simverify_result *simverify_write_hdf5(const char *path, const char *dataset,
                                                              const simverify_array *array);

SIMVERIFY_EXPORT void simverify_result_free(const simverify_result *result); /* Accepts NULL. */

SIMVERIFY_EXPORT const char *simverify_version(void);

#ifdef __cplusplus
}
#endif

#endif
