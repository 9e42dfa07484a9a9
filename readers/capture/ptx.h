/* What a kernel's PTX says: which opcodes it has, and what it stores through each pointer. */
#ifndef READERS_CAPTURE_PTX_H
#define READERS_CAPTURE_PTX_H

#include "base/arena.h"
#include "base/strings.h"
#include "compare/model/dtype.h"

struct ptx_kernel;

/* Takes in the functions that it calls. NULL if memory runs out. */
const struct ptx_kernel *ptx_read(const char *ptx, const char *symbol, struct arena *arena);

/* Each once, as in "fma.rn.f32". */
struct strings ptx_opcodes(const struct ptx_kernel *kernel);

enum stores {
    STORES_NOTHING,
    STORES_ONE_TYPE,
    STORES_MIXED
};

/*
 * What may be stored through the pointer that the kernel gets from `origin`: a variable's name, or
 * a parameter's, as in "scale_param_0" and "scale_param_1+8". Stores that cannot be traced count
 * for every origin.
 */
enum stores ptx_stores(const struct ptx_kernel *kernel, const char *origin, enum dtype *type);

#endif
