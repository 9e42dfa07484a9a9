#include "base/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_THREADS = 1024,
    STACK_BYTES = 8 << 20 /* Linux's usual size. Job scripts often set `ulimit -s` far from it. */
};

struct share {
    void (*work)(void *context, int number);
    void *context;
    int first, count;
};

int threads_available(void)
{
    const char *setting = getenv("OMP_NUM_THREADS");
    long count = setting ? strtol(setting, NULL, 10) : 0;
    cpu_set_t cores;

    if (count < 1)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                : sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > MAX_THREADS ? MAX_THREADS : (int)count;
}

/* Hands half of the numbers to a new thread, so that many threads start in a few steps. */
static void *run_share(void *argument)
{
    const struct share *share = argument;
    struct share own = *share, other = *share;
    pthread_attr_t attributes;
    pthread_t thread;
    bool started = false;

    if (share->count == 1) {
        share->work(share->context, share->first);
        return NULL;
    }
    own.count /= 2;
    other.first += own.count;
    other.count -= own.count;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        started = pthread_create(&thread, &attributes, run_share, &other) == 0;
        pthread_attr_destroy(&attributes);
    }
    run_share(&own);
    if (started)
        pthread_join(thread, NULL);
    else
        run_share(&other);
    return NULL;
}

void threads_run(int count, void (*work)(void *context, int number), void *context)
{
    if (count > 0)
        run_share(&(struct share){work, context, 0, count});
}
