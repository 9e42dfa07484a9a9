/* What a CUDA kernel's symbol and PTX say about its arguments. */
#ifndef CAPTURE_CUDA_SIGNATURE_H
#define CAPTURE_CUDA_SIGNATURE_H

#include <stddef.h>

struct signature {
    size_t argument_count;
    size_t *sizes; /* In bytes, or 0 where it is not known. */
    char *strings; /* For the kernel's record. */
    size_t strings_size;
};

/* `ptx` may be NULL. The caller owns the two arrays. */
struct signature signature_of(const char *symbol, const char *ptx);

/* A variable's or kernel's name as its source has it. free() it. */
char *demangled(const char *symbol);

#endif
