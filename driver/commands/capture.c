#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/save.h"
#include "driver/commands/command.h"
#include "driver/options/arguments.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"
#include "readers/capture/recording.h"

#define LIBRARY_NAME "libsimverify-capture.so"

enum {
    MAX_COMMAND_BYTES = 100000, /* Linux limits a variable to 128 KiB. */
    SIGNAL_EXIT_BASE = 128,
};

struct options {
    const char *output, *followed, *uploads_from;
    bool results_only;
    int launch;
    struct strings program;
};

#define AT(member) offsetof(struct options, member)

static const struct setting own_settings[] = {
    {"output", "CAPTURE", "the file to write", to_text, AT(output), .letter = 'o'},
    {"results_only", NULL, "record only what the program copies; statistics stay valid", to_switch,
     AT(results_only)},
    {"uploads_from", "GOLDEN", "run on the golden's uploads, for inputs seeded by the clock",
     to_text, AT(uploads_from)},
    {"follow", "GOLDEN", "put the golden's values back after each launch", to_text, AT(followed)},
    {"launch", "N", "with --follow: skip all launches but this one", to_positive, AT(launch)},
    {0},
};

static enum status parse(struct options *options, int argc, char **argv, struct error *error)
{
    const struct usage usage = {
        "capture [OPTIONS] -o CAPTURE -- PROGRAM [ARGUMENT...]",
        "Runs a CUDA or OpenCL program, and records what each launch does to the device's memory.\n"
        "Exits with the program's code, or with 125 if it could not be captured.",
        "  simverify capture -o lud.gold -- ./lud -i 256.dat\n"
        "  simverify capture -o lud.run -- oclgrind ./lud -i 256.dat\n"
        "  simverify capture --follow lud.gold --launch 7 -o lud.7 -- ./lud -i 256.dat",
        1,
        SIZE_MAX,
        {{"Options", own_settings, options}},
    };

    TRY(arguments_parse(&usage, argc, argv, &options->program, &(unsigned){0}, error));
    if (!options->output || is_standard_output(options->output))
        return TROUBLE(error, "name the file to write with -o");
    if (options->results_only + !!options->followed + !!options->uploads_from > 1)
        return TROUBLE(error, "give only one of --results-only, --uploads-from and --follow");
    if (options->launch && !options->followed)
        return TROUBLE(error, "--launch needs --follow, whose golden stands in for the others");
    return STATUS_OK;
}

static void set_variable(const char *name, const char *value)
{
    if (value ? setenv(name, value, 1) : unsetenv(name))
        must(NULL);
}

/* A name under which the program can open what we have open. */
static const char *name_of_descriptor(int descriptor)
{
    return permanent_printf("/proc/%ld/fd/%d", (long)getpid(), descriptor);
}

/* It lies beside the program in a build, and under lib/ in an installation. */
static enum status preload_library(struct error *error)
{
    const char *folder = path_folder(path_absolute("/proc/self/exe"));
    const char *library = path_join(folder, LIBRARY_NAME), *others = getenv("LD_PRELOAD");

    if (access(library, R_OK) != 0)
        library = path_join(path_folder(folder), "lib/simverify/" LIBRARY_NAME);
    if (access(library, R_OK) != 0)
        return TROUBLE(error, "cannot find %s: %s", library, strerror(errno));
    if (strpbrk(library, " :")) /* These would divide the list. */
        library = name_of_descriptor(open(library, O_RDONLY | O_CLOEXEC));
    set_variable("LD_PRELOAD", others ? permanent_printf("%s:%s", library, others) : library);
    return STATUS_OK;
}

static enum status check_golden(const struct options *options, const struct recording *golden,
                                struct error *error)
{
    if (!golden->has_end || golden->mode == CAPTURE_RESULTS_ONLY || golden->mode == CAPTURE_FOLLOW)
        return TROUBLE(error, "%s is no full capture of a whole run", golden->file->path);
    if ((uint64_t)options->launch > launch_count(golden))
        return TROUBLE(error, "there is no launch %d; %s has %" PRIu64, options->launch,
                       golden->file->path, launch_count(golden));
    return STATUS_OK;
}

/* `file` stays open, since a golden that was compressed is now in a temporary file. */
static enum status offer_golden(const struct options *options, struct input *file,
                                struct error *error)
{
    const char *path = options->followed ? options->followed : options->uploads_from;
    struct recording golden;

    set_variable(CAPTURE_GOLDEN_VARIABLE, NULL);
    if (!path)
        return STATUS_OK;
    if (same_file(options->output, path))
        return TROUBLE(error, "the capture %s would replace the golden", options->output);
    TRY(input_open(file, path, error));

    enum status status = recording_read(&golden, file, error);
    if (status == STATUS_OK)
        status = check_golden(options, &golden, error);
    recording_clear(&golden);
    set_variable(CAPTURE_GOLDEN_VARIABLE,
                 file->is_spooled ? name_of_descriptor(file->descriptor) : path_absolute(path));
    return status;
}

static void instruct_library(const struct options *options)
{
    enum capture_mode mode = options->results_only   ? CAPTURE_RESULTS_ONLY
                             : options->uploads_from ? CAPTURE_GOLDEN_UPLOADS
                             : options->followed     ? CAPTURE_FOLLOW
                                                     : CAPTURE_FULL;
    const char *command =
        simverify_line(options->program.items, options->program.count) + strlen("simverify ");

    set_variable(CAPTURE_FILE_VARIABLE, path_absolute(options->output));
    set_variable(CAPTURE_MODE_VARIABLE, permanent_printf("%d", (int)mode));
    set_variable(CAPTURE_LAUNCH_VARIABLE, permanent_printf("%d", options->launch));
    set_variable(CAPTURE_COMMAND_VARIABLE, strlen(command) < MAX_COMMAND_BYTES ? command : NULL);
}

static bool is_capture_or_empty(const char *path)
{
    char mark[sizeof CAPTURE_MARK - 1];
    struct stat status;
    struct error ignored;
    struct input file;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (status.st_size == 0)
        return true;
    if (input_open_stored(&file, path, &ignored) != STATUS_OK)
        return false;

    bool is_capture = input_read(&file, 0, mark, sizeof mark, &ignored) == STATUS_OK &&
                      memcmp(mark, CAPTURE_MARK, sizeof mark) == 0;
    input_close(&file);
    return is_capture;
}

/*
 * The capture is written in place, so that it tells how far a run got whatever stopped it. An
 * earlier one must not pass for this run's, and may be a golden, so it waits under another name.
 */
static enum status make_room(const char *path, const char **earlier, struct error *error)
{
    if (access(path, F_OK) == 0) {
        if (!is_capture_or_empty(path))
            return TROUBLE(error, "%s exists and is no capture, so it is not replaced", path);
        TRY(earlier_name(path, earlier, error));
        if (rename(path, *earlier) != 0)
            return cannot_write(path, error);
    }

    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return descriptor >= 0 && close(descriptor) == 0 ? STATUS_OK : cannot_write(path, error);
}

/* Signals that are sent to us alone are passed on. */
static enum status run_program(const struct strings *program, int *code, struct error *error)
{
    const char **argv = permanent_alloc((program->count + 1) * sizeof *argv);
    sigset_t awaited, before;
    int status = 0;

    memcpy(argv, program->items, program->count * sizeof *argv);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGHUP);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, &before);

    pid_t child = fork();
    if (child < 0)
        return TROUBLE(error, "cannot start %s: %s", argv[0], strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGPIPE, SIG_DFL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        execvp(argv[0], (char *const *)argv);
        complain("cannot run %s: %s", argv[0], strerror(errno));
        _exit(CAPTURE_EXIT_REFUSED);
    }
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sent;

        if (sigwaitinfo(&awaited, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_code == SI_USER)
            kill(child, sent.si_signo);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    /* The shell sees only our exit code, so the log would lack its notice of the crash. */
    if (WIFSIGNALED(status))
        complain("Command terminated by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    *code = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_EXIT_BASE + WTERMSIG(status);
    return STATUS_OK;
}

static enum status check_capture(const char *path, bool *has_end, struct error *error)
{
    struct recording recording;
    struct input file;
    struct stat written;

    if (stat(path, &written) == 0 && written.st_size == 0) {
        unlink(path);
        return TROUBLE(error, "nothing was captured: the program made no call to a shared CUDA "
                              "runtime or OpenCL library that used the device");
    }
    TRY(input_open_stored(&file, path, error));

    enum status status = recording_read(&recording, &file, error);
    *has_end = recording.has_end;
    recording_clear(&recording);
    input_close(&file);
    return status;
}

static enum status capture(const struct options *options, int *code, struct error *error)
{
    struct input golden = {.descriptor = -1};
    const char *earlier = NULL;
    bool has_end = false;

    TRY(preload_library(error));
    TRY(offer_golden(options, &golden, error));
    TRY(make_room(options->output, &earlier, error));
    instruct_library(options);
    TRY(run_program(&options->program, code, error));
    input_close(&golden);

    enum status status = check_capture(options->output, &has_end, error);
    if (status == STATUS_OK && !has_end)
        complain("%s has no end, since the program did not finish; it cannot pass",
                 options->output);
    if (earlier && status == STATUS_OK && has_end && *code == 0) {
        unlink(earlier);
        rmdir(path_folder(earlier));
    } else if (earlier) {
        complain("the earlier %s is kept as %s", options->output, earlier);
    }
    /* The library has said why it refused, and so has a program that could not start. */
    return *code == CAPTURE_EXIT_REFUSED ? STATUS_OK : status;
}

static int run(int argc, char **argv)
{
    struct options options = {0};
    struct error error;
    int code = 0;

    if (parse(&options, argc, argv, &error) == STATUS_OK &&
        capture(&options, &code, &error) == STATUS_OK)
        return code;
    complain("%s", error.message);
    return CAPTURE_EXIT_REFUSED;
}

const struct command capture_command = {"capture", "record what a CUDA or OpenCL program computes",
                                        run};
