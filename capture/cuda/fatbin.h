/* The fat binary in which nvcc embeds a file's kernels. */
#ifndef CAPTURE_CUDA_FATBIN_H
#define CAPTURE_CUDA_FATBIN_H

/* Its PTX, to be freed, or NULL if it has none. `wrapper` is what the program registers. */
char *fatbin_ptx(const void *wrapper);

#endif
