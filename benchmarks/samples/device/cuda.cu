/* Runs the kernel through the CUDA runtime, on a GPU or a simulator that stands in for one. */
#include <stdio.h>

extern "C" {
#include "device/device.h"
}

#include "device/kernels.h"

const char device_name[] = "cuda";

static bool succeeded(cudaError_t status, const char *step)
{
    if (status != cudaSuccess)
        fprintf(stderr, "CUDA error while %s: %s\n", step, cudaGetErrorString(status));
    return status == cudaSuccess;
}

static bool upload(void **buffer, const void *data, size_t bytes)
{
    return succeeded(cudaMalloc(buffer, bytes), "allocating a buffer") &&
           succeeded(cudaMemcpy(*buffer, data, bytes, cudaMemcpyHostToDevice),
                     "copying to the device");
}

static bool download(const void *buffer, void *data, size_t bytes)
{
    return succeeded(cudaMemcpy(data, buffer, bytes, cudaMemcpyDeviceToHost),
                     "copying from the device");
}

/* A template, because each sample's kernel takes its own two structs. */
template <typename Input, typename Output>
static bool run_kernel(void (*kernel)(const Input *, Output *, int), const struct launch *launch,
                       const void *input, void *output)
{
    dim3 grid(launch->grid.x, launch->grid.y);
    dim3 block(launch->block.x, launch->block.y);

    kernel<<<grid, block>>>((const Input *)input, (Output *)output, launch->bug);
    return succeeded(cudaGetLastError(), "launching the kernel") &&
           succeeded(cudaDeviceSynchronize(), "running the kernel");
}

bool device_run(const struct launch *launch)
{
    void *input = NULL;
    void *output = NULL;
    bool done = upload(&input, launch->input, launch->input_bytes) &&
                upload(&output, launch->output, launch->output_bytes);

    for (size_t i = 0; done && launch->kernels[i]; i++) {
        const char *name = launch->kernels[i];

        done = run_kernel(NAMED_KERNEL, launch, input, output);
    }
    done = done && download(output, launch->output, launch->output_bytes);
    cudaFree(output);
    cudaFree(input);
    return done;
}
