/* Programs, kernels' arguments and launches. */
#include <stdio.h>
#include <stdlib.h>

#include "base/map.h"
#include "capture/opencl/opencl.h"

enum {
    CL_PROGRAM_SOURCE = 0x1164,
    CL_KERNEL_FUNCTION_NAME = 0x1190,
    CL_KERNEL_NUM_ARGS = 0x1191,
    CL_KERNEL_PROGRAM = 0x1194,
    CL_KERNEL_ARG_TYPE_NAME = 0x1198,
    CL_KERNEL_ARG_TYPE_QUALIFIER = 0x1199,
    CL_KERNEL_ARG_NAME = 0x119A,
    CL_KERNEL_ARG_TYPE_CONST = 1 << 0,
    NAME_SIZE = 1024,
};

int clGetProgramInfo(void *program, uint32_t key, size_t room, void *value, size_t *size);
int clGetKernelInfo(void *kernel, uint32_t key, size_t room, void *value, size_t *size);
int clGetKernelArgInfo(void *kernel, uint32_t index, uint32_t key, size_t room, void *value,
                       size_t *size);
int clEnqueueMarkerWithWaitList(void *queue, EVENT_PARAMETERS);

struct program {
    char *options;
    bool is_read;
    uint32_t code;
    struct map kernels; /* From a name to the kernel's number. */
};

struct argument {
    const void *kernel;
    size_t index;
};

static struct map programs, arguments;

/* A handle may be used again, so each build begins afresh. */
static struct program *new_program(const void *handle, const char *options)
{
    struct program **known = needed(map_slot(&programs, &handle, sizeof handle));

    if (*known && !options)
        return *known;
    if (*known) {
        free((*known)->options);
        map_clear(&(*known)->kernels);
        free(*known);
    }
    *known = needed(calloc(1, sizeof **known));
    (*known)->options = needed(strdup(options ? options : ""));
    return *known;
}

/* The option keeps the names and types of arguments, and changes no code. */
static char *with_argument_names(const void *program, const char *options)
{
    char *extended = NULL;

    if (recorder_enter() && asprintf(&extended, "%s -cl-kernel-arg-info",
                                     new_program(program, options ? options : "")->options) < 0)
        needed(NULL);
    recorder_leave();
    return extended;
}

WRAPPER(int, clBuildProgram, void *program, uint32_t device_count, void *devices,
        const char *options, any_function *notify, void *context)
{
    char *extended = with_argument_names(program, options);
    int status = REAL(clBuildProgram)(program, device_count, devices, extended ? extended : options,
                                      notify, context);

    free(extended);
    return status;
}

WRAPPER(int, clCompileProgram, void *program, uint32_t device_count, void *devices,
        const char *options, uint32_t header_count, void *headers, const char **header_names,
        any_function *notify, void *context)
{
    char *extended = with_argument_names(program, options);
    int status =
        REAL(clCompileProgram)(program, device_count, devices, extended ? extended : options,
                               header_count, headers, header_names, notify, context);

    free(extended);
    return status;
}

static const void **argument_slot(const void *kernel, size_t index)
{
    struct argument key = {kernel, index};

    return needed(map_slot(&arguments, &key, sizeof key));
}

WRAPPER(int, clSetKernelArg, void *kernel, uint32_t index, size_t size, const void *value)
{
    bool records = recorder_enter();
    int status = REAL(clSetKernelArg)(kernel, index, size, value);
    const void *handle = NULL;

    if (records && status == 0) {
        if (value && size == sizeof handle)
            memcpy(&handle, value, size);
        *argument_slot(kernel, index) = handle;
    }
    recorder_leave();
    return status;
}

/* The source, after a #define for each -D among the options. */
static uint32_t record_source(void *handle, char *options)
{
    char *text, *rest;
    size_t size = 0, source_size = 0;

    if (REAL(clGetProgramInfo)(handle, CL_PROGRAM_SOURCE, 0, NULL, &source_size) != 0)
        return 0;

    char *source = needed(calloc(source_size + 1, 1));
    FILE *out = needed(open_memstream(&text, &size));

    REAL(clGetProgramInfo)(handle, CL_PROGRAM_SOURCE, source_size, source, NULL);
    for (char *word = strtok_r(options, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (strncmp(word, "-D", 2) != 0 ||
            !(word = word[2] ? word + 2 : strtok_r(NULL, " ", &rest)))
            continue;

        int length = (int)strcspn(word, "=");
        fprintf(out, "#define %.*s %s\n", length, word, word[length] ? word + length + 1 : "1");
    }
    fputs(source, out);
    fclose(out);

    uint32_t code = recorder_code(CAPTURE_OPENCL_C, text, size);
    free(source);
    free(text);
    return code;
}

static uint32_t record_kernel(void *kernel, const char *name, uint32_t code, uint32_t count)
{
    char *strings;
    size_t size;
    FILE *out = needed(open_memstream(&strings, &size));

    fprintf(out, "%s%c%s%c", name, 0, name, 0);
    for (uint32_t i = 0; i < count; i++) {
        char argument[NAME_SIZE] = "", type[NAME_SIZE] = "";
        uint64_t qualifiers = 0;

        REAL(clGetKernelArgInfo)(kernel, i, CL_KERNEL_ARG_NAME, NAME_SIZE - 1, argument, NULL);
        REAL(clGetKernelArgInfo)(kernel, i, CL_KERNEL_ARG_TYPE_NAME, NAME_SIZE - 1, type, NULL);
        REAL(clGetKernelArgInfo)
        (kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
        fprintf(out, "%s%c%s%s%c", argument, 0,
                qualifiers & CL_KERNEL_ARG_TYPE_CONST ? "const " : "", type, 0);
    }
    fclose(out);

    uint32_t number = recorder_kernel(code, strings, size);
    free(strings);
    return number;
}

static struct launch *describe_launch(void *kernel)
{
    char name[NAME_SIZE] = "";
    uint32_t count = 0;
    void *handle = NULL;

    REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, NAME_SIZE - 1, name, NULL);
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_PROGRAM, sizeof handle, &handle, NULL);

    struct program *program = new_program(handle, NULL);
    if (!program->is_read)
        program->code = record_source(handle, program->options);
    program->is_read = true;

    uint32_t **number = needed(map_slot(&program->kernels, name, strlen(name)));
    if (!*number) {
        *number = needed(malloc(sizeof **number));
        **number = record_kernel(kernel, name, program->code, count);
    }

    struct launch *launch = recorder_new_launch(**number);
    for (uint32_t i = 0; i < count; i++) {
        struct place place = opencl_place(*argument_slot(kernel, i));

        if (place.buffer)
            launch_add_pointer(launch, i, 0, place.buffer, place.offset);
    }
    return launch;
}

WRAPPER(int, clEnqueueNDRangeKernel, void *queue, void *kernel, uint32_t rank, const size_t *offset,
        const size_t *threads, const size_t *block, EVENT_PARAMETERS)
{
    bool records = opencl_enter(__func__) && kernel && threads, runs = true;

    if (records) {
        struct launch *launch = describe_launch(kernel);
        struct capture_shape *shape = &launch->payload.shape;

        for (uint32_t axis = 0; axis < 3; axis++) {
            uint64_t length = axis < rank && block && block[axis] ? block[axis] : 1;

            shape->grid[axis] = axis < rank ? (threads[axis] + length - 1) / length : 1;
            shape->block[axis] = block ? length : 0;
        }
        runs = recorder_launch_starts(launch);
    }

    /* A launch that is skipped still owes the program its event. */
    int status =
        runs ? REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, threads, block, EVENTS)
             : REAL(clEnqueueMarkerWithWaitList)(queue, EVENTS);
    if (records && (status != 0 || !records_launches() || opencl_wait(queue)))
        recorder_launch_ended();
    recorder_leave();
    return status;
}

WRAPPER(int, clEnqueueTask, void *queue, void *kernel, EVENT_PARAMETERS)
{
    const size_t one = 1;

    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, EVENTS);
}
