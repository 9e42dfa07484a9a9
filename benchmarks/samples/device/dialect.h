/* The words that kernels use for whatever depends on the backend. */
#ifndef SAMPLES_DIALECT_H
#define SAMPLES_DIALECT_H

#include <math.h>

#include "common/sample.h"

static struct extent current_block, current_thread;

#define KERNEL static void
#define DEVICE_FUNCTION static inline
#define GLOBAL
#define BLOCK_X current_block.x
#define BLOCK_Y current_block.y
#define THREAD_X current_thread.x
#define THREAD_Y current_thread.y
#define RSQRT(value) (1.0f / sqrtf(value))
#define ATOMIC_INCREMENT(counter) (++*(counter)) /* Threads run one at a time. */

#endif
