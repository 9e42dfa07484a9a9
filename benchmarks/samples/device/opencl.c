/* Runs the kernel on the first OpenCL device. */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <stdio.h>

#include "device/device.h"

const char device_name[] = "opencl";

static const unsigned char kernel_source[] = {
#include KERNEL_BYTES_FILE
    0};

struct opencl {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem input, output;
};

static bool succeeded(cl_int status, const char *step)
{
    if (status != CL_SUCCESS)
        fprintf(stderr, "OpenCL error %d while %s\n", status, step);
    return status == CL_SUCCESS;
}

static bool find_device(cl_device_id *device)
{
    enum {
        MAX_PLATFORMS = 16
    };
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;

    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++) {
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, device, NULL) == CL_SUCCESS)
            return true;
    }
    fprintf(stderr, "no OpenCL device found; to simulate one, run this program under oclgrind\n");
    return false;
}

static bool open_device(struct opencl *cl)
{
    cl_int status;

    if (!find_device(&cl->device))
        return false;
    cl->context = clCreateContext(NULL, 1, &cl->device, NULL, NULL, &status);
    if (!succeeded(status, "creating the context"))
        return false;
    cl->queue = clCreateCommandQueue(cl->context, cl->device, 0, &status);
    return succeeded(status, "creating the queue");
}

static void print_build_log(const struct opencl *cl)
{
    char text[1 << 16];

    if (clGetProgramBuildInfo(cl->program, cl->device, CL_PROGRAM_BUILD_LOG, sizeof text, text,
                              NULL) == CL_SUCCESS)
        fprintf(stderr, "%s\n", text);
}

static bool build_program(struct opencl *cl)
{
    const char *source = (const char *)kernel_source;
    cl_int status;

    cl->program = clCreateProgramWithSource(cl->context, 1, &source, NULL, &status);
    if (!succeeded(status, "loading the kernel's source"))
        return false;
    status = clBuildProgram(cl->program, 1, &cl->device, "-cl-std=CL1.2", NULL, NULL);
    if (!succeeded(status, "compiling the kernel"))
        print_build_log(cl);
    return status == CL_SUCCESS;
}

static bool choose_kernel(struct opencl *cl, const char *name)
{
    cl_int status;

    if (cl->kernel)
        clReleaseKernel(cl->kernel);
    cl->kernel = clCreateKernel(cl->program, name, &status);
    return succeeded(status, "creating the kernel");
}

static bool upload(const struct opencl *cl, cl_mem *buffer, const void *data, size_t bytes)
{
    cl_int status;

    *buffer = clCreateBuffer(cl->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (!succeeded(status, "allocating a buffer"))
        return false;
    status = clEnqueueWriteBuffer(cl->queue, *buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
    return succeeded(status, "copying to the device");
}

static bool download(const struct opencl *cl, cl_mem buffer, void *data, size_t bytes)
{
    cl_int status = clEnqueueReadBuffer(cl->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);

    return succeeded(status, "copying from the device");
}

static bool set_argument(const struct opencl *cl, cl_uint index, const void *value, size_t bytes)
{
    return succeeded(clSetKernelArg(cl->kernel, index, bytes, value), "setting an argument");
}

static bool run_kernel(const struct opencl *cl, const struct launch *launch)
{
    const size_t block[] = {(size_t)launch->block.x, (size_t)launch->block.y};
    const size_t threads[] = {block[0] * (size_t)launch->grid.x, block[1] * (size_t)launch->grid.y};

    if (!set_argument(cl, 0, &cl->input, sizeof(cl_mem)) ||
        !set_argument(cl, 1, &cl->output, sizeof(cl_mem)) ||
        !set_argument(cl, 2, &launch->bug, sizeof launch->bug))
        return false;

    cl_int status =
        clEnqueueNDRangeKernel(cl->queue, cl->kernel, 2, NULL, threads, block, 0, NULL, NULL);

    return succeeded(status, "launching the kernel") &&
           succeeded(clFinish(cl->queue), "running the kernel");
}

static void release(const struct opencl *cl)
{
    if (cl->output)
        clReleaseMemObject(cl->output);
    if (cl->input)
        clReleaseMemObject(cl->input);
    if (cl->kernel)
        clReleaseKernel(cl->kernel);
    if (cl->program)
        clReleaseProgram(cl->program);
    if (cl->queue)
        clReleaseCommandQueue(cl->queue);
    if (cl->context)
        clReleaseContext(cl->context);
}

bool device_run(const struct launch *launch)
{
    struct opencl cl = {0};
    bool done = open_device(&cl) && build_program(&cl) &&
                upload(&cl, &cl.input, launch->input, launch->input_bytes) &&
                upload(&cl, &cl.output, launch->output, launch->output_bytes);

    for (const char *const *name = launch->kernels; done && *name; name++)
        done = choose_kernel(&cl, *name) && run_kernel(&cl, launch);
    done = done && download(&cl, cl.output, launch->output, launch->output_bytes);
    release(&cl);
    return done;
}
