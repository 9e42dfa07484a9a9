#include "driver/run/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/system/files.h"
#include "driver/system/moment.h"
#include "driver/system/permanent.h"
#include "driver/system/wildcards.h"

/* The codes that timeout(1) and the shell give. */
enum {
    EXIT_TIMED_OUT = 124,
    EXIT_NOT_FOUND = 127,
    EXIT_BY_SIGNAL = 128
};

enum {
    GRACE_SECONDS = 2
};

/* Writes errno to `report` if the program cannot be started. */
static _Noreturn void execute(const struct process *process, int report)
{
    char **words = permanent_alloc((process->words.count + 1) * sizeof *words);
    sigset_t none;

    setpgid(0, 0);
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(process->out, STDOUT_FILENO);
    dup2(process->err, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    for (size_t i = 0; i < process->environment.count; i++)
        putenv(permanent_printf("%s", process->environment.items[i]));
    memcpy(words, process->words.items, process->words.count * sizeof *words);
    if (chdir(process->directory) == 0)
        execvp(words[0], words);

    int problem = errno;
    dprintf(STDERR_FILENO, "simverify: cannot run %s in %s: %s\n", words[0], process->directory,
            strerror(problem));
    _exit(write(report, &problem, sizeof problem) < 0 ? EXIT_FAILURE : EXIT_NOT_FOUND);
}

/* Those that left the process group. As a subreaper, this process adopts each in turn. */
static void signal_children(int number)
{
    struct strings files = files_matching("/proc", "[0-9]*/stat");

    for (size_t i = 0; i < files.count; i++) {
        FILE *file = fopen(files.items[i], "re");
        char line[512]; /* "PID (NAME) STATE PARENT ..." */
        const char *name_end = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;

        if (name_end && strtol(name_end + strlen(") S"), NULL, 10) == getpid())
            kill((pid_t)strtol(line, NULL, 10), number);
        if (file)
            fclose(file);
    }
}

/* Returns the signal, or -1 if none came in time. */
static int await(const sigset_t *signals, double seconds)
{
    double whole, part = modf(fmax(0, fmin(seconds, 3600)), &whole);

    return sigtimedwait(signals, NULL, &(struct timespec){(time_t)whole, (long)(part * 1e9)});
}

static bool has_children(void)
{
    pid_t ended;

    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0;
}

/* Gives up on a process that is stuck in a system call, as one to a GPU driver can be. */
static void end_all(pid_t group, const sigset_t *signals)
{
    double began = seconds_now();

    if (!has_children())
        return;
    kill(-group, SIGTERM);
    signal_children(SIGTERM);
    while (has_children() && seconds_now() < began + 3 * GRACE_SECONDS) {
        if (seconds_now() > began + GRACE_SECONDS) {
            kill(-group, SIGKILL);
            signal_children(SIGKILL);
        }
        await(signals, 0.1);
    }
}

static int exit_code_of(int status)
{
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
}

/* Work in the background gets a moment to end. Its crash is the run's, but being stopped is not. */
static void await_background(const sigset_t *signals, struct run_record *record)
{
    double deadline = seconds_now() + GRACE_SECONDS;
    pid_t ended;
    int status;

    while ((ended = waitpid(-1, &status, WNOHANG)) >= 0 && seconds_now() < deadline) {
        int number = ended && WIFSIGNALED(status) ? WTERMSIG(status) : 0;

        if (record->exit_code == 0 && (number == SIGSEGV || number == SIGABRT || number == SIGBUS ||
                                       number == SIGFPE || number == SIGILL))
            record->exit_code = exit_code_of(status);
        if (ended == 0)
            await(signals, deadline - seconds_now());
    }
    record->left_work_running = ended >= 0;
}

static enum record_state watch(pid_t child, double deadline, const sigset_t *signals, int *code)
{
    for (;;) {
        int status, number = await(signals, deadline - seconds_now());

        /* Slurm signals the program too, and one that then exits 0 has still been cut short. */
        if (number == SIGTERM) {
            *code = EXIT_BY_SIGNAL + SIGINT;
            return RECORD_INTERRUPTED;
        }
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == child) {
                *code = exit_code_of(status);
                return RECORD_ENDED;
            }
        }
        if (seconds_now() >= deadline) {
            *code = EXIT_TIMED_OUT;
            return RECORD_TIMED_OUT;
        }
    }
}

enum status process_run(const struct process *process, struct run_record *record,
                        struct error *error)
{
    double began = seconds_now();
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    /* In a group of its own, this process can tidy up even if simverify's is killed outright. */
    setpgid(0, 0);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    int report[2], problem = 0;
    pid_t child = pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;

    if (child < 0)
        return TROUBLE(error, "cannot start a process: %s", strerror(errno));
    if (child == 0)
        execute(process, report[1]);
    setpgid(child, child);
    close(report[1]);
    record->state = watch(child, began + process->time_limit, &signals, &record->exit_code);
    record->seconds = seconds_now() - began;
    if (record->state == RECORD_ENDED)
        await_background(&signals, record);
    end_all(child, &signals);

    /* A program that is missing is the run's failure, as it is in a shell. This is the manifest's.
     */
    bool is_too_long = record->exit_code == EXIT_NOT_FOUND &&
                       read(report[0], &problem, sizeof problem) > 0 && problem == E2BIG;
    close(report[0]);
    return is_too_long ? TROUBLE(error, "its command, env and vars are too long for a process: "
                                        "each may have 128 KiB")
                       : STATUS_OK;
}
