/*
 * Two things on the host give a benchmark other input in each run, so that no two runs could be
 * compared: it seeds with time(), or it adds to memory from malloc() that it never set. So for a
 * captured program, the clock starts at the same moment in every run, and new memory is clear.
 * Neither a simulator's library nor a wrapper script is affected.
 */
#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "capture/file.h"
#include "capture/loader.h"

#define FIRST_READING 1000000000 /* A stored golden depends on it, so it must never change. */
#define NANOSECONDS 1000000000

static uintptr_t code_start = UINTPTR_MAX, code_end;

/* The first object is the program itself. */
static int find_code(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size, (void)context;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD) { /* They are in the order of their addresses. */
            code_start = smaller(code_start, object->dlpi_addr + segment->p_vaddr);
            code_end = object->dlpi_addr + segment->p_vaddr + segment->p_memsz;
        }
    }
    return 1;
}

__attribute__((constructor)) static void find_device_program(void)
{
    if (settings()->path && (dlsym(RTLD_NEXT, "cudaMalloc") || dlsym(RTLD_NEXT, "clCreateBuffer")))
        dl_iterate_phdr(find_code, NULL);
    dlerror(); /* Our search must not look like the program's own failure. */
}

static bool is_device_program(const void *caller)
{
    return (uintptr_t)caller >= code_start && (uintptr_t)caller < code_end;
}

__attribute__((visibility("default"))) void *malloc(size_t size)
{
    static void *(*_Atomic next)(size_t size);

    if (is_device_program(__builtin_return_address(0)))
        return calloc(1, size);
    if (!next)
        next = REAL(malloc);
    return next(size);
}

static int64_t seconds_since_first_call(void)
{
    static _Atomic int64_t first;
    struct timespec clock;

    clock_gettime(CLOCK_MONOTONIC, &clock);

    int64_t now = clock.tv_sec * NANOSECONDS + clock.tv_nsec;
    atomic_compare_exchange_strong(&first, &(int64_t){0}, now);
    return (now - first) / NANOSECONDS;
}

__attribute__((visibility("default"))) time_t time(time_t *timer)
{
    time_t now = is_device_program(__builtin_return_address(0))
                     ? FIRST_READING + seconds_since_first_call()
                     : REAL(time)(NULL);

    if (timer)
        *timer = now;
    return now;
}
