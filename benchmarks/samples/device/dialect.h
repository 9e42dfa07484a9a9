/* The words that kernels use for whatever depends on the backend. */
#ifndef SAMPLES_DIALECT_H
#define SAMPLES_DIALECT_H

#if defined(__CUDACC__)

#define KERNEL __global__ void
#define DEVICE_FUNCTION static __device__
#define GLOBAL
#define BLOCK_X ((int)blockIdx.x)
#define BLOCK_Y ((int)blockIdx.y)
#define THREAD_X ((int)threadIdx.x)
#define THREAD_Y ((int)threadIdx.y)
#define RSQRT(value) rsqrtf(value)
#define ABS(integer) abs(integer)
#define ATOMIC_INCREMENT(counter) atomicAdd(counter, 1u)

#elif defined(DIALECT_OPENCL)

#define KERNEL __kernel void
#define DEVICE_FUNCTION static
#define GLOBAL __global
#define BLOCK_X ((int)get_group_id(0))
#define BLOCK_Y ((int)get_group_id(1))
#define THREAD_X ((int)get_local_id(0))
#define THREAD_Y ((int)get_local_id(1))
#define RSQRT(value) rsqrt(value)
/* Written with ?: instead, this is optimised to llvm.abs, which Oclgrind 21.10 cannot run. */
#define ABS(integer) ((int)abs(integer))
#define ATOMIC_INCREMENT(counter) atomic_inc(counter)

#else

#include <math.h>
#include <stdlib.h>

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
#define ABS(integer) abs(integer)
#define ATOMIC_INCREMENT(counter) (++*(counter)) /* Threads run one at a time. */

#endif

#endif
