/* Buffers that atomics fill, in which the order of the elements is chance. */
#ifndef READERS_CAPTURE_ORDER_H
#define READERS_CAPTURE_ORDER_H

#include "readers/capture/values.h"

/* Sets `judged_elements`. */
enum status order_count(struct capture *leader, struct slice *slice, struct pages *pages,
                        struct error *error);

/* values_read, for the judged elements in sorted order. A structure's members stay together. */
enum status order_read(struct capture *capture, const struct slice *slice, struct pages *pages,
                       uint64_t first, size_t count, void *values, struct error *error);

#endif
