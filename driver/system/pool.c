#include "driver/system/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/progress.h"

enum {
    POLL_MILLISECONDS = 100,
    MAX_AT_ONCE = 256
};

struct job {
    size_t offset, length; /* Of its result in the store. */
    const char *problem;
};

/* Results stay text until the end, in memory that children do not get: a fork costs by the page. */
struct store {
    char *bytes;
    size_t length, capacity;
};

struct child {
    size_t job;
    pid_t pid;
    double deadline;
    char *text; /* What it has sent so far. */
    size_t length, capacity;
};

struct state {
    const struct pool *pool;
    struct job *jobs;
    struct store store;
    struct child children[MAX_AT_ONCE];
    struct pollfd pipes[MAX_AT_ONCE];
    size_t running, finished;
};

static volatile sig_atomic_t is_interrupted;

static void note_interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

void pool_catch_interrupts(void)
{
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    if (signal(SIGHUP, note_interrupt) == SIG_IGN) /* nohup */
        signal(SIGHUP, SIG_IGN);
}

bool pool_take_interrupt(void)
{
    bool was_interrupted = is_interrupted;

    is_interrupted = false;
    return was_interrupted;
}

static _Noreturn void run_child(const struct pool *pool, size_t job, int descriptor, pid_t parent)
{
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);

    json_t *result = pool->work(pool->context, job);
    FILE *out = must(fdopen(descriptor, "w"));
    bool written = json_dumpf(result, out, JSON_COMPACT) == 0 && fclose(out) == 0;

    json_decref(result);
#if defined __SANITIZE_ADDRESS__ || defined FULL_EXIT
    exit(!written); /* Leak checks and coverage counts happen in exit handlers. */
#else
    _exit(!written);
#endif
}

static void start(struct state *state, size_t job)
{
    const struct pool *pool = state->pool;
    int ends[2] = {-1, -1};

    if (is_interrupted) {
        state->jobs[job].problem = "simverify was interrupted before this began";
        state->finished++;
        return;
    }
    fflush(NULL);

    pid_t parent = getpid(), pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0) {
        close(ends[0]);
        run_child(pool, job, ends[1], parent);
    }
    if (pid < 0) {
        state->jobs[job].problem = permanent_printf("cannot start a process: %s", strerror(errno));
        state->finished++;
        close(ends[0]);
    } else {
        double limit = pool->time_limit ? pool->time_limit(pool->context, job) : INFINITY;

        state->children[state->running] = (struct child){job, pid, seconds_now() + limit};
        state->pipes[state->running++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    }
    close(ends[1]);
}

/* Returns false at the end of the child's result. */
static bool receive(struct child *child, int descriptor)
{
    char bytes[1 << 16];
    ssize_t got = read(descriptor, bytes, sizeof bytes);

    if (got <= 0)
        return got < 0 && errno == EINTR;
    if (child->length + (size_t)got > child->capacity) {
        child->capacity = 2 * child->capacity + (size_t)got;
        child->text = must(realloc(child->text, child->capacity));
    }
    memcpy(child->text + child->length, bytes, (size_t)got);
    child->length += (size_t)got;
    return true;
}

static void store_add(struct store *store, const char *text, size_t length)
{
    if (store->length + length > store->capacity) {
        size_t capacity = 2 * store->capacity + length;
        void *bytes = store->bytes ? mremap(store->bytes, store->capacity, capacity, MREMAP_MAYMOVE)
                                   : mmap(NULL, capacity, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

        store->bytes = must(bytes == MAP_FAILED ? NULL : bytes);
        store->capacity = capacity;
        madvise(bytes, capacity, MADV_DONTFORK);
    }
    memcpy(store->bytes + store->length, text, length);
    store->length += length;
}

static void reap(struct state *state, size_t slot, bool is_late)
{
    const struct pool *pool = state->pool;
    const struct child *child = &state->children[slot];
    struct job *job = &state->jobs[child->job];
    int status = -1;

    close(state->pipes[slot].fd);
    if (is_late) {
        /* Not waited for: it may be stuck on a file server, beyond the reach of signals. */
        kill(child->pid, SIGKILL);
        job->problem = permanent_printf("the check did not finish within its time limit of %g s",
                                        pool->time_limit(pool->context, child->job));
    } else if (waitpid(child->pid, &status, 0) > 0 && WIFSIGNALED(status)) {
        job->problem = permanent_printf("the check was ended by signal %d (%s)", WTERMSIG(status),
                                        strsignal(WTERMSIG(status)));
    } else if (status != 0) {
        job->problem = permanent_printf("the check ended with exit code %d", WEXITSTATUS(status));
    } else if (child->length) {
        *job = (struct job){state->store.length, child->length};
        store_add(&state->store, child->text, child->length);
    }
    free(child->text);
    state->finished++;
    state->running--;
    state->children[slot] = state->children[state->running];
    state->pipes[slot] = state->pipes[state->running];
}

static void wait_for_news(struct state *state)
{
    const struct pool *pool = state->pool;

    if (poll(state->pipes, state->running, POLL_MILLISECONDS) < 0)
        return;
    for (size_t slot = state->running; slot-- > 0;) {
        struct child *child = &state->children[slot];

        if (state->pipes[slot].revents) {
            if (!receive(child, state->pipes[slot].fd))
                reap(state, slot, false);
        } else if (seconds_now() > child->deadline) {
            reap(state, slot, true);
        } else if (is_interrupted) {
            kill(child->pid, SIGTERM);
        }
    }
    if (pool->name && state->running)
        progress_show(pool->name(pool->context, state->children[0].job),
                      (double)state->finished / (double)pool->job_count);
}

static json_t *result_of(const struct store *store, const struct job *job)
{
    json_t *result =
        job->length ? json_loadb(store->bytes + job->offset, job->length, 0, NULL) : NULL;

    if (!result) {
        result = json_object();
        set_verdict(result, VERDICT_ERROR,
                    job->problem ? job->problem : "the check gave no result");
    }
    return result;
}

json_t *pool_run(const struct pool *pool)
{
    struct state state = {.pool = pool,
                          .jobs = permanent_alloc(pool->job_count * sizeof *state.jobs)};
    size_t at_once = min_u64((size_t)pool->at_once, MAX_AT_ONCE), next = 0;

    while (state.finished < pool->job_count) {
        if (next < pool->job_count && state.running < at_once)
            start(&state, next++);
        else
            wait_for_news(&state);
    }
    progress_clear();

    json_t *results = json_array();
    for (size_t job = 0; job < pool->job_count; job++)
        json_array_append_new(results, result_of(&state.store, &state.jobs[job]));
    if (state.store.bytes)
        munmap(state.store.bytes, state.store.capacity);
    return results;
}

json_t *pool_run_one(json_t *(*work)(void *context, size_t job), void *context)
{
    json_t *results = pool_run(&(struct pool){1, 1, context, work});
    json_t *result = json_incref(json_array_get(results, 0));

    json_decref(results);
    return result;
}
