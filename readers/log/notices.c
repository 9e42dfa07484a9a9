#include "readers/log/notices.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#include "base/status.h"
#include "readers/log/sieve.h"
#include "readers/log/simulators.h"

/* A notice is often added to a line that the dying program left unfinished. `clue` may stand
 * anywhere, and `pattern` must then match the line as simulators.h describes. */
static const struct {
    const char *clue, *pattern;
    enum notice notice;
} messages[] = {
    /* Slurm, PBS and LSF. */
    {" CANCELLED AT ", "%*** % CANCELLED AT ", NOTICE_KILLED},
    {"error: ", "%error: Detected % oom%kill event", NOTICE_KILLED},
    {"error: ", "%error: Job % exceeded %memory limit", NOTICE_KILLED},
    {"error: ", "%error: Exceeded job memory limit", NOTICE_KILLED},
    {"srun: ", "%srun: error: %: Out Of Memory", NOTICE_KILLED},
    {"srun: ", "%srun: Job step aborted", NOTICE_KILLED},
    {"srun: ", "%srun: Force Terminated", NOTICE_KILLED},
    {"srun: ", "%srun: error: %: Exited with exit code", NOTICE_CRASHED},
    {"srun: ", "%srun: error: Node failure", NOTICE_KILLED},
    {"srun: ", "%srun: error: Unable to ", NOTICE_CRASHED},
    {"srun: ", "%srun: Terminating ", NOTICE_CRASHED},
    {" STEPD TERMINATED ON ", "", NOTICE_KILLED},
    {" has exceeded its time limit", "%Job % has exceeded its time limit", NOTICE_KILLED},
    {"error: execve(): ", "", NOTICE_CRASHED},
    {"error: _is_a_lwp: ", "", NOTICE_REMARK}, /* A process ended while Slurm looked at it. */
    {"Exited with ", "Exited with exit code ", NOTICE_CRASHED},
    {"PBS: job killed", "", NOTICE_KILLED},
    {"TERM_", "TERM_%: job killed", NOTICE_KILLED},
    /* A program that never started, as the loader says it. */
    {": error while loading shared libraries: ", "", NOTICE_CRASHED},
    {": symbol lookup error: ", "", NOTICE_CRASHED},
    {" not found (required by ", "%: version `%' not found (required by ", NOTICE_CRASHED},
    /* Programs that start others. */
    {"timeout: sending signal ", "", NOTICE_KILLED},
    {"MPI_ABORT was invoked", "", NOTICE_CRASHED},
    {"BAD TERMINATION OF ", "", NOTICE_CRASHED},
    {" processes exited with non-zero status", "", NOTICE_CRASHED},
    {"*** Process received signal ***", "", NOTICE_CRASHED},
    {" signal SIG", "%' terminated by signal SIG", NOTICE_CRASHED},
    {" signal SIG", "%Program terminated with signal SIG", NOTICE_CRASHED},
    {" signal SIG", "%Program received signal SIG", NOTICE_CRASHED},
    {"Process terminating with default action", "", NOTICE_CRASHED},
    {" *** [", "make%: *** [%] Error ", NOTICE_CRASHED},
    {" exited on signal 9 ", "", NOTICE_KILLED},
    {" exited on signal ", "", NOTICE_CRASHED},
    {"Command terminated by signal ", "", NOTICE_CRASHED},
    {"Command exited with non-zero status ", "", NOTICE_CRASHED},
    {"the monitored command dumped core", "", NOTICE_CRASHED},
    /* C, C++, Fortran, Go, Rust, Java and Python. */
    {": Assert", "%: Assertion %failed", NOTICE_CRASHED},
    {"terminate called ", "", NOTICE_CRASHED},
    {"*** ", "%*** % detected ***: ", NOTICE_CRASHED},
    {"double free or corruption", "", NOTICE_CRASHED},
    {"free(): ", "", NOTICE_CRASHED},
    {"malloc(): ", "malloc(): ", NOTICE_CRASHED},
    {"realloc(): invalid ", "", NOTICE_CRASHED},
    {"munmap_chunk(): ", "", NOTICE_CRASHED},
    {"corrupted size vs. prev_size", "", NOTICE_CRASHED},
    {"corrupted double-linked", "", NOTICE_CRASHED},
    {"pure virtual method called", "", NOTICE_CRASHED},
    {"Fortran runtime error: ", "", NOTICE_CRASHED},
    {"forrtl: severe", "", NOTICE_CRASHED},
    {"ERROR STOP", "ERROR STOP", NOTICE_CRASHED},
    {" panicked", "thread '% panicked at ", NOTICE_CRASHED},
    {"Exception in thread", "Exception in thread ", NOTICE_CRASHED},
    {"ERROR: AddressSanitizer", "", NOTICE_CRASHED},
    {"panic: ", "panic: ", NOTICE_CRASHED},
    {" [running]:", "goroutine ", NOTICE_CRASHED},
    {"Traceback (most recent call last)", "", NOTICE_CRASHED},
    /* CUDA's and ROCm's words for a kernel that died. */
    {"an illegal ", "%an illegal % was encountered", NOTICE_CRASHED},
    {"unspecified launch failure", "", NOTICE_CRASHED},
    {"device-side assert triggered", "", NOTICE_CRASHED},
    {"CUDA error at ", "%CUDA error at % code=", NOTICE_CRASHED},
    {"GPUassert: ", "", NOTICE_CRASHED}, /* From a macro that many programs have copied. */
    {"no CUDA-capable device is detected", "", NOTICE_CRASHED},
    {"CUDA driver version is insufficient", "", NOTICE_CRASHED},
    {"no kernel image is available", "", NOTICE_CRASHED},
    {"========= Invalid __", "", NOTICE_CRASHED},
    {"HSA_STATUS_ERROR", "%HSA_STATUS_ERROR%: ", NOTICE_CRASHED},
    {"Memory access fault by GPU", "", NOTICE_CRASHED},
};

/* As strsignal and the shells name them. A program may print the plain words for its own reasons.
 */
static const struct signal_name {
    const char *name;
    enum notice notice;
    bool is_plain_word;
} signals[] = {
    {"Segmentation fault", NOTICE_CRASHED},
    {"Bus error", NOTICE_CRASHED},
    {"Floating point exception", NOTICE_CRASHED},
    {"Illegal instruction", NOTICE_CRASHED},
    {"Trace/breakpoint trap", NOTICE_CRASHED},
    {"Bad system call", NOTICE_CRASHED},
    {"Aborted", NOTICE_CRASHED, true},
    {"CPU time limit exceeded", NOTICE_KILLED},
    {"File size limit exceeded", NOTICE_KILLED},
    {"Killed", NOTICE_KILLED, true},
    {"Terminated", NOTICE_KILLED, true},
    {"Hangup", NOTICE_KILLED, true},
    {"Alarm clock", NOTICE_KILLED, true},
    {"User defined signal 1", NOTICE_KILLED},
    {"User defined signal 2", NOTICE_KILLED},
    {"Abort", NOTICE_CRASHED, true},
    {"IOT instruction", NOTICE_CRASHED},
    {"Illegal hardware instruction", NOTICE_CRASHED},
    {"Floating exception", NOTICE_CRASHED},
    {"Memory fault", NOTICE_CRASHED, true},
    {"Cputime limit exceeded", NOTICE_KILLED},
    {"Filesize limit exceeded", NOTICE_KILLED},
};

/* Whether all before `end` is "zsh:", "[1]" or "[1]+", as shells at a terminal begin. */
static bool names_job(const char *line, const char *end)
{
    const char *at = line + 1 + strspn(line + 1, "0123456789");

    if (*line == '[' && at > line + 1 && *at == ']')
        return end == at + 1 ? strstr(end, "  ") == end : end == at + 2 && strchr("+-", at[1]);
    return pattern_match("zsh:", line) == end;
}

/* bash prints "job.sh: line 3:  4134 Killed   ./program", and "  4135 Killed   | tee" for the
 * later parts of a pipeline. dash prints the name alone. srun and make put it after their own. */
static bool reports_signal(const char *line, const char *at, const struct signal_name *signal)
{
    const char *rest = at + strlen(signal->name), *before = at;
    bool ends_line = !rest[strspn(rest, " ")];

    while (before > line && strchr("0123456789 ", before[-1]))
        before--;

    const char *digit = strpbrk(before, "0123456789");
    bool has_process = digit && digit < at && at[-1] == ' ';

    if (pattern_match("(core%dump", rest + strspn(rest, " ")) ||
        (*rest == ' ' && names_job(line, before)))
        return true;
    if (strncmp(at, signal->name, strlen(signal->name)) != 0) /* Only zsh uses small letters. */
        return false;
    if (has_process && (before == line ? strchr(rest, '|') != NULL
                                       : before[-1] == ':' && (pattern_match("%: line ", line) ||
                                                               pattern_match("%sh: ", line))))
        return true;
    if (!ends_line)
        return false;
    return !signal->is_plain_word || at == line || strchr("0123456789.%", at[-1]) ||
           pattern_match("%srun: error: ", line) || pattern_match("make%: *** [", line);
}

static const char *const start_problems[] = {"No such file", "not found", "Permission denied",
                                             "cannot execute"};

/* "job.sh: line 3: ./app: No such file or directory" from bash, "job.sh: 3: ./app: not found" from
 * dash. Only a path counts: healthy jobs often lack a command such as `module`, or a start-up file.
 */
static bool reports_missing_program(const char *line)
{
    const char *at = strstr(line, ": ");

    if (!at || pattern_match("%/etc/%: ", line) || pattern_match("%rc: ", line) ||
        pattern_match("%profile: ", line))
        return false;
    at += pattern_match(": line ", at) ? strlen(": line ") : strlen(": ");

    size_t digits = strspn(at, "0123456789");
    const char *problem = digits ? pattern_match(": %/%: ", at + digits) : NULL;

    if (!problem || strstr(at, ".sh: ") || pattern_match(": cd: ", at + digits))
        return false;
    for (size_t i = 0; i < COUNT_OF(start_problems); i++)
        if (pattern_match(start_problems[i], problem))
            return true;
    return false;
}

/* Written once. */
static struct sieve clues;
static uint64_t message_bits[COUNT_OF(messages)], signal_bits[COUNT_OF(signals)];

static void add_clues(void)
{
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        message_bits[i] = sieve_add(&clues, messages[i].clue);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        char start[7] = ""; /* The end of "Bus error" would let too many lines through. */

        append(start, sizeof start, "%s", signals[i].name);
        signal_bits[i] = sieve_add(&clues, start);
    }
    for (size_t i = 0; i < COUNT_OF(start_problems); i++)
        sieve_add(&clues, start_problems[i]);
}

enum notice notice_read(const char *line)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *at;

    pthread_once(&once, add_clues);

    uint64_t hits = sieve_hits(&clues, line);
    if (!hits)
        return NOTICE_NONE;
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        if ((hits & message_bits[i]) && strstr(line, messages[i].clue) &&
            pattern_match(messages[i].pattern, line))
            return messages[i].notice;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if ((hits & signal_bits[i]) &&
            ((at = strstr(line, signals[i].name)) || (at = strcasestr(line, signals[i].name))) &&
            reports_signal(line, at, &signals[i]))
            return signals[i].notice;
    return reports_missing_program(line) ? NOTICE_CRASHED : NOTICE_NONE;
}
