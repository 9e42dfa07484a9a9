/*
 * Many benchmarks seed their input with time(), and no two runs of those could be compared. So a
 * captured program's clock starts at the same moment in every run. It still advances.
 */
#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <time.h>

#include "capture/file.h"
#include "capture/loader.h"

#define FIRST_READING 1000000000 /* A stored golden depends on it, so it must never change. */
#define NANOSECONDS 1000000000

/* Neither a simulator's library nor a wrapper script is misled. */
static bool is_device_program(const void *caller)
{
    struct link_map *object = NULL;
    Dl_info place;

    return settings()->path && dladdr1(caller, &place, (void **)&object, RTLD_DL_LINKMAP) &&
           !object->l_name[0] &&
           (dlsym(RTLD_NEXT, "cudaMalloc") || dlsym(RTLD_NEXT, "clCreateBuffer"));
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
