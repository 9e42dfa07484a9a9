#include "driver/jobs/pool.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"

enum {
    POLL_MILLISECONDS = 100,
    MAX_AT_ONCE = 256,
    MAX_JOBS_A_CHILD = 100 /* A child never frees its permanent memory, so it must not live long. */
};

/* The parent sends it a job's number, and it answers with the result and a NUL. */
struct child {
    pid_t pid;
    size_t job, jobs_done;
    double deadline;
    char *text; /* What it has sent so far. */
    size_t length, capacity;
};

struct state {
    const struct pool *pool;
    char *results;
    struct child children[MAX_AT_ONCE];
    struct pollfd sockets[MAX_AT_ONCE];
    size_t running, next;
    bool is_stopped;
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

static _Noreturn void run_child(const struct pool *pool, int socket, pid_t parent)
{
    FILE *out = must(fdopen(socket, "w"));
    size_t job;

    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    while (getppid() == parent && recv(socket, &job, sizeof job, MSG_WAITALL) == sizeof job) {
        void *result = permanent_alloc(pool->schema->size);

        pool->work(pool, job, result);
        document_write(out, pool->schema, result);
        fputc('\0', out);
        fflush(out);
    }
#if defined __SANITIZE_ADDRESS__ || defined FULL_EXIT
    exit(EXIT_SUCCESS); /* Leak checks and coverage counts happen in exit handlers. */
#else
    _exit(EXIT_SUCCESS);
#endif
}

static struct judgement *result_of(const struct state *state, size_t job)
{
    return (void *)(state->results + job * state->pool->schema->size);
}

static bool has_work(const struct state *state)
{
    return state->next < state->pool->job_count && !state->is_stopped && !is_interrupted;
}

static void give_job(struct state *state, size_t slot)
{
    const struct pool *pool = state->pool;
    struct child *child = &state->children[slot];

    child->job = state->next++;
    child->length = 0;
    child->deadline =
        seconds_now() + (pool->time_limit ? pool->time_limit(pool, child->job) : INFINITY);
    /* If the child is gone, reading from it will show that. */
    send(state->sockets[slot].fd, &child->job, sizeof child->job, MSG_NOSIGNAL);
}

static void start_child(struct state *state)
{
    int ends[2] = {-1, -1};
    pid_t parent = getpid();

    fflush(NULL);

    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid == 0) {
        close(ends[0]);
        run_child(state->pool, ends[1], parent);
    }
    if (pid < 0) {
        judge(result_of(state, state->next++), CAUSE_SETUP, "cannot start a process: %s",
              strerror(errno));
        close(ends[0]);
    } else {
        state->children[state->running] = (struct child){pid};
        state->sockets[state->running] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        give_job(state, state->running++);
    }
    close(ends[1]);
}

/* Returns its status, as waitpid gives it. */
static int end_child(struct state *state, size_t slot, bool waits)
{
    struct child *child = &state->children[slot];
    int status = 0;

    shutdown(state->sockets[slot].fd, SHUT_RDWR); /* Later children have copies of the socket. */
    close(state->sockets[slot].fd);
    if (waits)
        waitpid(child->pid, &status, 0);
    free(child->text);
    state->running--;
    *child = state->children[state->running];
    state->sockets[slot] = state->sockets[state->running];
    return status;
}

/* Returns false once the result is whole, or the child has ended. */
static bool receive(struct child *child, int socket)
{
    char bytes[1 << 16];
    ssize_t got = read(socket, bytes, sizeof bytes);

    if (got <= 0)
        return got < 0 && errno == EINTR;
    if (child->length + (size_t)got > child->capacity) {
        child->capacity = 2 * child->capacity + (size_t)got;
        child->text = must(realloc(child->text, child->capacity));
    }
    memcpy(child->text + child->length, bytes, (size_t)got);
    child->length += (size_t)got;
    return bytes[got - 1] != '\0';
}

static void ask_whether_to_go_on(struct state *state, size_t job)
{
    const struct pool *pool = state->pool;

    if (pool->goes_on && !state->is_stopped)
        state->is_stopped = !pool->goes_on(pool, job, result_of(state, job));
}

static void take_result(struct state *state, size_t slot)
{
    const struct pool *pool = state->pool;
    struct child *child = &state->children[slot];
    struct judgement *result = result_of(state, child->job);
    struct error error;

    judge_status(result,
                 document_parse(child->text, child->length - 1, pool->schema, result, &error),
                 &error);
    ask_whether_to_go_on(state, child->job);

    /* A damaged file may have left a library in a bad state, which the next job must not meet. */
    bool is_sound = result->verdict != VERDICT_ERROR && result->cause != CAUSE_MALFORMED;
    if (pool->shares_processes && is_sound && ++child->jobs_done < MAX_JOBS_A_CHILD &&
        has_work(state))
        give_job(state, slot);
    else
        end_child(state, slot, true);
}

static void lose_result(struct state *state, size_t slot, bool is_late)
{
    size_t job = state->children[slot].job;
    struct judgement *result = result_of(state, job);

    if (is_late)
        kill(state->children[slot].pid, SIGKILL);

    /* A late one is not waited for: it may be stuck on a file server, where no signal reaches. */
    int status = end_child(state, slot, !is_late);
    if (is_late)
        judge(result, CAUSE_SETUP, "the check did not finish within its time limit of %g s",
              state->pool->time_limit(state->pool, job));
    else if (WIFSIGNALED(status))
        judge(result, CAUSE_SETUP, "the check was ended by signal %d (%s)", WTERMSIG(status),
              strsignal(WTERMSIG(status)));
    else
        judge(result, CAUSE_SETUP, "the check ended with exit code %d", WEXITSTATUS(status));
    ask_whether_to_go_on(state, job);
}

static void wait_for_news(struct state *state)
{
    const struct pool *pool = state->pool;

    if (poll(state->sockets, state->running, POLL_MILLISECONDS) < 0)
        return;
    for (size_t slot = state->running; slot-- > 0;) {
        struct child *child = &state->children[slot];

        if (state->sockets[slot].revents) {
            if (receive(child, state->sockets[slot].fd))
                continue;
            if (child->length && !child->text[child->length - 1])
                take_result(state, slot);
            else
                lose_result(state, slot, false);
        } else if (seconds_now() > child->deadline) {
            lose_result(state, slot, true);
        } else if (is_interrupted || state->is_stopped) {
            kill(child->pid, SIGTERM);
        }
    }
    if (pool->name && state->running)
        progress_show(pool->name(pool, state->children[0].job),
                      (double)(state->next - state->running) / (double)pool->job_count);
}

void *pool_run(const struct pool *pool)
{
    struct state state = {pool, permanent_array(pool->job_count, pool->schema->size)};

    while (has_work(&state) || state.running) {
        if (has_work(&state) && state.running < min_u64((size_t)pool->at_once, MAX_AT_ONCE))
            start_child(&state);
        else
            wait_for_news(&state);
    }
    progress_clear();
    while (state.next < pool->job_count)
        judge(result_of(&state, state.next++), CAUSE_SETUP,
              "simverify was interrupted before this began");
    return state.results;
}

void pool_run_one(const struct schema *schema, void (*work)(const struct pool *, size_t, void *),
                  const void *context, void *result)
{
    memcpy(result, pool_run(&(struct pool){schema, work, context, 1, 1}), schema->size);
}
