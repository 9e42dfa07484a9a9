/* How every command begins and ends. */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/save.h"
#include "driver/commands/command.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

const struct setting json_settings[] = {
    {"json", "FILE", "write the result as JSON; - for standard output", to_text,
     offsetof(struct task, json)},
    {0},
};

const char *earlier_report(const char *path)
{
    return permanent_printf("%s.old", path);
}

/* A device or a pipe is written to, never replaced. */
static bool is_stream(const char *path)
{
    struct stat file;

    return is_standard_output(path) || (stat(path, &file) == 0 && !S_ISREG(file.st_mode));
}

/* Whether it is absent, empty, or begins as one of our reports does. */
static bool is_replaceable(const char *path)
{
    static const char *const reports[] = {
        "{*([[:space:]])\"version\":?( )1,*\"verdict\":?( )\"@(pass|fail|error)\"*",
        "{*([[:space:]])\"verdict\":?( )\"@(pass|fail|error)\"*([[:space:]])}*",
        "{?( )\n \"version\": 1,\n \"@(path|file)\":*",
        "<!doctype html>*<title>simverify: *",
        "<?xml*<testsuite name=\"simverify\"*",
        "## simverify: *",
    };
    FILE *file = fopen(path, "re");
    char head[1 << 14] = "";

    if (!file)
        return is_absent(path);

    size_t size = fread(head, 1, sizeof head - 1, file);
    fclose(file);
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        if (fnmatch(reports[i], head, FNM_EXTMATCH) == 0)
            return true;
    return size == 0;
}

/* A file in a folder that is being compared would change that folder. */
static bool would_change(const struct report_file *report, const char *input, bool with_contents)
{
    const char *place = path_absolute(report->path);

    return !is_standard_output(report->path) &&
           (strcmp(place, path_absolute(input)) == 0 || same_file(report->path, input) ||
            (report->is_moved && same_file(earlier_report(report->path), input)) ||
            (with_contents && is_folder(input) && path_within(path_absolute(input), place)));
}

static enum status spare(struct task *task, struct strings inputs, bool with_contents,
                         struct error *error)
{
    enum status status = STATUS_OK;

    EACH (input, inputs) {
        struct stat file;
        /* Resolving each of a large suite's paths would be slow, and few can be a report's. */
        bool may_be_any =
            lstat(*input, &file) == 0 && (!S_ISREG(file.st_mode) || file.st_nlink > 1);

        EACH (report, task->reports) {
            if (report->is_refused ||
                !(may_be_any || strcmp(path_name(*input), path_name(report->path)) == 0 ||
                  inputs.count < 100) ||
                !would_change(report, *input, with_contents))
                continue;
            if (report->is_moved)
                rename(earlier_report(report->path), report->path);
            report->is_moved = false;
            report->is_refused = true;
            status = TROUBLE(error, "the report %s would %s %s, which is an input", report->path,
                             is_folder(*input) ? "go into" : "replace", *input);
        }
    }
    return status;
}

enum status task_spare(struct task *task, struct strings inputs, struct error *error)
{
    return spare(task, inputs, true, error);
}

static enum status move_earlier(struct task *task, struct report_file *report, struct error *error)
{
    const char *earlier = earlier_report(report->path), *kept;

    for (const struct report_file *other = task->reports.items; other < report; other++)
        if (strcmp(path_absolute(other->path), path_absolute(report->path)) == 0 &&
            other->write != report->write)
            return TROUBLE(error, "two kinds of report would both go to %s", report->path);
    if (is_stream(report->path) || is_absent(report->path))
        return STATUS_OK;
    if (!is_replaceable(report->path) && !report->keeps_earlier)
        return TROUBLE(error,
                       "%s is not a report, so it is not replaced; give the report another name",
                       report->path);
    /* The names in the results' folder are fixed, so whatever else has one is kept for good. */
    if (!is_replaceable(report->path))
        return move_aside(report->path, &kept, error);
    if (!is_replaceable(earlier))
        TRY(move_aside(earlier, &kept, error));
    if (rename(report->path, earlier) != 0 && errno != ENOENT)
        return cannot_write(report->path, error);
    report->is_moved = true;
    return STATUS_OK;
}

/* Keeps the first problem, but goes on: each report that can be must still be moved. */
static void note(enum status *first, enum status status, struct error *error,
                 const struct error *problem)
{
    if (*first == STATUS_OK && status != STATUS_OK) {
        *first = status;
        *error = *problem;
    }
}

static enum status begin(struct task *task, const struct usage *usage, int argc, char **argv,
                         struct error *error)
{
    enum status status = arguments_parse(usage, argc, argv, &task->operands, &task->given, error);
    struct error problem;

    if (task->json)
        *PUSH(task->reports) = (struct report_file){task->json};
    if (task->plan)
        note(&status, task->plan(task, &problem), error, &problem);
    note(&status, spare(task, task->operands, usage->reads_folders, &problem), error, &problem);
    EACH (report, task->reports) {
        enum status moved = report->is_refused ? STATUS_OK : move_earlier(task, report, &problem);

        report->is_refused |= moved != STATUS_OK;
        note(&status, moved, error, &problem);
    }
    return status;
}

struct writing {
    const struct task *task;
    const struct report_file *report;
};

static enum status write_report(FILE *out, const char *draft, const void *context,
                                struct error *error)
{
    const struct writing *writing = context;

    (void)draft, (void)error;
    if (writing->report->write)
        writing->report->write(out, writing->task->result);
    else
        document_write(out, writing->task->schema, writing->task->result);
    return STATUS_OK;
}

static enum status write_stream(const struct writing *writing, struct error *error)
{
    const char *path = writing->report->path;

    if (is_standard_output(path))
        return write_report(stdout, path, writing, error);

    /* Opening a pipe that nobody reads would wait for ever. */
    int descriptor = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *out =
        descriptor < 0 || fcntl(descriptor, F_SETFL, 0) != 0 ? NULL : fdopen(descriptor, "w");

    if (!out)
        return cannot_write(path, error);
    write_report(out, path, writing, error);
    return (ferror(out) | fclose(out)) != 0 ? cannot_write(path, error) : STATUS_OK;
}

static enum status save_reports(const struct task *task, bool streams, struct error *error)
{
    enum status status = STATUS_OK;
    struct error problem;

    EACH (report, task->reports) {
        struct writing writing = {task, report};

        if (report->is_refused || is_stream(report->path) != streams)
            continue;
        note(&status,
             streams ? write_stream(&writing, &problem)
                     : save_file(report->path, (struct content){write_report, &writing}, &problem),
             error, &problem);
    }
    return status;
}

/* The reports that were saved say something else than the exit code now will, so they go first. */
static void retract(struct task *task, const struct error *error)
{
    complain("%s", error->message);
    if (task->result->verdict != VERDICT_ERROR || !task->result->reason)
        *task->result =
            (struct judgement){VERDICT_ERROR, CAUSE_SETUP, permanent_text(error->message)};
    EACH (report, task->reports)
        if (!report->is_refused && !is_stream(report->path))
            unlink(report->path);
    if (task->conclude)
        task->conclude(task);
    save_reports(task, false, &(struct error){0});
}

static enum status show(const struct task *task, bool has_result, struct error *error)
{
    bool prints = has_result && task->print;

    EACH (report, task->reports)
        prints &= !is_standard_output(report->path);
    TRY(save_reports(task, true, error));
    if (prints)
        task->print(task);
    else if (has_result && task->result->verdict == VERDICT_ERROR && task->result->reason)
        complain("%s", task->result->reason);
    return fflush(stdout) != 0 || ferror(stdout) ? cannot_write("to standard output", error)
                                                 : STATUS_OK;
}

int task_run(struct task *task, const struct usage *usage, int argc, char **argv)
{
    struct error error;
    enum status status = begin(task, usage, argc, argv, &error);

    if (status == STATUS_OK)
        status = task->work(task, &error);
    if (status != STATUS_OK) {
        *task->result = (struct judgement){0};
        judge_status(task->result, STATUS_TROUBLE, &error);
        complain("%s", error.message);
    }
    if (task->conclude)
        task->conclude(task);
    if (save_reports(task, false, &error) != STATUS_OK) {
        retract(task, &error);
        status = STATUS_TROUBLE;
    }
    if (show(task, status == STATUS_OK, &error) != STATUS_OK)
        retract(task, &error);
    EACH (report, task->reports)
        if (report->is_moved && !report->keeps_earlier && task->result->verdict != VERDICT_ERROR)
            unlink(earlier_report(report->path));
    return (int)task->result->verdict;
}
