/* The sample's kernels, for a backend that compiles them in. */
#ifndef SAMPLES_KERNELS_H
#define SAMPLES_KERNELS_H

#include <string.h>

#include KERNEL_FILE

/* A sample with several kernels lists them. */
#ifndef KERNELS
#define KERNELS(VISIT) VISIT(run_thread)
#endif

/* The kernel that the variable `name` names. */
#define KERNEL_NAMED_OR(kernel) strcmp(name, #kernel) == 0 ? kernel:
#define NAMED_KERNEL (KERNELS(KERNEL_NAMED_OR) NULL)

#endif
