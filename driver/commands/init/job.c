#include "driver/commands/init/job.h"

#include <stdio.h>
#include <string.h>

#include "driver/system/files.h"
#include "driver/system/permanent.h"

enum {
    MAX_FILE_BYTES = 1 << 20
};

static char *read_text(const struct job *job, const char *name)
{
    FILE *file = fopen(path_join(job->directory, name), "re");
    char *buffer = must(malloc(MAX_FILE_BYTES));
    char *text =
        permanent_printf("%.*s", file ? (int)fread(buffer, 1, MAX_FILE_BYTES, file) : 0, buffer);

    if (file)
        fclose(file);
    free(buffer);
    return text;
}

/* The launcher names the folder of "cns/cns_all" cns_cns_all. */
static bool is_path_of(const char *word, const char *app)
{
    size_t length = strlen(word), tail = strlen(app);

    if (length <= tail || word[length - tail - 1] != '/')
        return false;
    word += length - tail;
    while (*app && (*word == *app || (*word == '/' && *app == '_')))
        word++, app++;
    return !*app;
}

static void read_prefix(struct job *job, const char *code)
{
    struct command_line prefix = command_line_read(code);
    bool is_capture = false;

    EACH (word, prefix.words) {
        is_capture |= same_text(*word, "capture");
        job->captures_results_only |= same_text(*word, "--results-only");
        if (is_capture && *word && strncmp(*word, "--output=", 9) == 0)
            job->capture = *word + 9;
    }
    if (is_capture && !job->capture && !(job->capture = command_line_fill(&prefix, "{-o}")))
        job->capture = command_line_fill(&prefix, "{--output}");
}

/* The script is one line: the user's prefix, the executable's path, and its arguments. */
static void read_script(struct job *job, const char *app)
{
    char *script = read_text(job, JOB_SCRIPT), *rest = strsep(&script, "\n");
    const char *prefix = "";

    for (const char *word; (word = strsep(&rest, " "));) {
        if (is_path_of(word, app)) {
            job->executable = word;
            job->arguments = command_line_read(rest ? rest + strspn(rest, " ") : "");
            read_prefix(job, prefix);
            return;
        }
        prefix = permanent_printf("%s %s", prefix, word);
    }
}

static void read_log(struct job *job, struct named_file file)
{
    struct error ignored;

    job->log_path = file_newest(job->directory, file);
    if (log_read(&(struct log_request){job->log_path, .exit_code = EXIT_CODE_UNKNOWN}, &job->log,
                 &ignored) != STATUS_OK)
        job->log = (struct log_summary){0};
}

static bool sets_instruction_limit(const struct job *job)
{
    char *rest = read_text(job, "gpgpusim.config"), first = '0';

    for (const char *line; (line = strsep(&rest, "\n"));)
        sscanf(line, " -gpgpu_max_insn%*[ \t]%c", &first);
    return first != '0';
}

void job_read(struct job *job, const char *app, const char *directory)
{
    const char *data = path_join(directory, "data");
    struct stat link;

    *job = (struct job){path_name(directory), directory};
    read_script(job, app);
    read_log(job, (struct named_file){JOB_LOG, JOB_LOG});
    /* A log that shows a launch is better evidence than a link that an earlier run left. */
    job->is_trace_mode =
        job->log.kernels ? job->log.is_trace_mode
                         : !job->executable && (lstat(path_join(directory, "traces"), &link) == 0 ||
                                                strstr(job->config, "SASS"));
    if (job->is_trace_mode) {
        *job = (struct job){job->config, directory, .is_trace_mode = true};
        return;
    }
    if (job->arguments.stdout_file)
        read_log(job, (struct named_file){job->arguments.stdout_file});
    job->stops_at_limit =
        sets_instruction_limit(job) && (job->log.at_instruction_limit || !job->log.is_simulator);
    if (lstat(data, &link) == 0 && S_ISLNK(link.st_mode))
        job->data = path_absolute(data);
}
