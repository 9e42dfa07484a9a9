/* The values of a field: a capture's memory, wherever any of the aligned captures marks it. */
#ifndef READERS_CAPTURE_VALUES_H
#define READERS_CAPTURE_VALUES_H

#include "readers/capture/fields.h"

/* One thread's room for the page that it is reading. */
struct pages;
struct pages *pages_new(void);
void pages_free(void *pages); /* Accepts NULL. */

/* Moves to the first page at `at->time`, from `at` on, that is marked in any of the captures. */
bool next_marked(const struct capture *leader, struct moment *at);

/* How many of the member's values are judged. */
enum status values_count(struct capture *leader, const struct slice *slice, struct pages *pages,
                         uint64_t *count, struct error *error);

/* The magnitude of a typical float that the leader changed, or 0. */
enum status values_typical(struct capture *leader, const struct slice *slice, struct pages *pages,
                           double *typical, struct error *error);

enum status values_read(struct capture *capture, const struct slice *slice, struct pages *pages,
                        uint64_t first, size_t count, void *values, struct error *error);

/* Visits each whole element of which any part is judged. Its padding reads as 0. */
typedef void element_visitor(void *context, const uint8_t *element);
enum status values_each_element(struct capture *capture, const struct slice *slice,
                                struct pages *pages, element_visitor *visit, void *context,
                                struct error *error);

/* Buffers that atomics fill: order.c. */

/* Sets `judged_elements`. */
enum status order_count(struct capture *leader, struct slice *slice, struct pages *pages,
                        struct error *error);

/* values_read, for the judged elements in sorted order. A structure's members stay together. */
enum status order_read(struct capture *capture, const struct slice *slice, struct pages *pages,
                       uint64_t first, size_t count, void *values, struct error *error);

#endif
