/* Reads a box of an array whose items lie any distance apart: transposed, sliced or in records. */
#ifndef READERS_BINARY_STRIDED_H
#define READERS_BINARY_STRIDED_H

#include "compare/model/shape.h"
#include "readers/input/input.h"

struct strided_array {
    const struct input *input;
    int rank;
    const uint64_t *strides; /* In bytes, for each axis. */
};

/* Some bytes of each item, which are packed into `values` in row-major order. */
struct strided_part {
    uint64_t offset; /* In the input, for the array's first item. */
    size_t size;
    char *values;
};

/* Reads each needed byte once, however many parts there are. The box is not empty. */
enum status strided_read(const struct strided_array *array, const struct box *box,
                         const struct strided_part *parts, size_t part_count, struct error *error);

#endif
