/* sim_run_VERSION/APP/ARGUMENTS/CONFIG, where each night's run reuses the directory. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "driver/commands/init/programs.h"
#include "driver/commands/init/trees.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/wildcards.h"
#include "readers/log/log.h"

#define LOG_PATTERN "*.o[0-9]*"

struct job {
    struct draft *draft;
    const char *app, *arguments, *config;
    const char *problem;   /* APP/ARGUMENTS under the root: where its goldens go. */
    const char *directory; /* Under the root. */
    const char *absolute;
    struct strings files; /* In the directory. */
    const char *stdout_path;
    struct log_summary log;
};

/* As Accel-Sim spells arguments in a folder's name. */
static const char *mangled(const char *text)
{
    char *name = permanent_printf("%s", text);

    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) || *at == '^' ? *at : '_';
    return name;
}

/* The one of `names` that comes last in the arguments, with `lead` before it. Or NULL. */
static const char *named_in_arguments(const struct job *job, struct strings names, const char *lead)
{
    const char *arguments = permanent_printf("_%s_", job->arguments), *best = NULL,
               *best_at = arguments;

    for (size_t i = 0; i < names.count; i++) {
        const char *word =
            permanent_printf("%s_", mangled(permanent_printf("%s%s", lead, names.items[i])));

        for (const char *at = arguments; (at = strstr(at, word)); at++) {
            const char *end = at + strlen(word);

            if (end > best_at ||
                (best && end == best_at && strlen(names.items[i]) > strlen(best))) {
                best = names.items[i];
                best_at = end;
            }
        }
    }
    return best;
}

static const char *pattern_in(const struct job *job, const char *pattern)
{
    return path_join(wildcards_escaped(job->directory), pattern);
}

static struct log_summary read_newest(const struct job *job, const char *pattern)
{
    struct log_request request = {
        file_newest(job->draft->outputs, (struct named_file){pattern, pattern})};
    struct log_summary summary;
    struct error ignored;

    return log_read(&request, &summary, &ignored) == STATUS_OK ? summary : (struct log_summary){0};
}

/* Arguments such as "> result.txt" send the simulator's lines there too. Returns the log. */
static const char *find_log(struct job *job)
{
    const char *log = pattern_in(job, LOG_PATTERN), *usual = "result.txt";
    const char *target = named_in_arguments(job, job->files, " > ");

    if (!target || !draft_admits(job->draft, target))
        target = named_in_arguments(job, (struct strings){&usual, 1}, " > ");
    job->log = read_newest(job, log);
    job->stdout_path = target ? path_join(job->directory, target) : log;
    if (job->log.is_simulator || !target)
        return log;
    job->log = read_newest(job, job->stdout_path);
    return job->stdout_path;
}

/* A log that shows a launch is better evidence than a link that an earlier run may have left. */
static bool is_trace_mode(const struct job *job)
{
    struct stat link;

    if (job->log.kernels)
        return job->log.is_trace_mode;
    return lstat(path_join(job->absolute, "traces"), &link) == 0 || strstr(job->config, "SASS");
}

/* Rodinia 2.0-ft's goldens come with its data, and an argument names them. */
static const char *supplied_golden(const struct job *job)
{
    const char *data = path_join(job->absolute, "data");

    if (!strstr(job->app, "2.0-ft"))
        return NULL;

    const char *name = named_in_arguments(job, list_folder(job->draft, data, false), " ./data/");
    return name && strstr(name, "result") && draft_admits(job->draft, name) ? path_join(data, name)
                                                                            : NULL;
}

static struct strings result_files(const struct job *job, const struct program *program)
{
    const char *named =
        program->named_by_argument ? named_in_arguments(job, job->files, " ") : NULL;
    char *rest = permanent_printf("%s", program->files);
    struct strings names = {0};

    if (named && draft_admits(job->draft, named)) {
        strings_add(&names, named);
        return names;
    }
    for (const char *pattern; (pattern = strsep(&rest, " "));) {
        size_t before = names.count;

        for (size_t i = 0; i < job->files.count; i++)
            if (fnmatch(pattern, job->files.items[i], 0) == 0 &&
                draft_admits(job->draft, job->files.items[i]))
                strings_add(&names, job->files.items[i]);
        if (names.count == before)
            strings_add(&names, pattern);
    }
    return names;
}

static void add_results(const struct job *job, const struct program *program)
{
    struct strings outputs = {0}, goldens = {0};
    const char *supplied = supplied_golden(job);

    draft_reader(job->draft, reader_find(program->reader));
    if (!program->files) {
        draft_output(job->draft, job->stdout_path, path_join(job->problem, "stdout.log"));
        return;
    }

    struct strings names = result_files(job, program);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        bool is_pattern = strchr(name, '*');

        strings_add(&outputs, is_pattern ? pattern_in(job, name) : path_join(job->directory, name));
        strings_add(&goldens, supplied
                                  ? supplied
                                  : path_join(job->problem, is_pattern ? mangled(name) : name));
    }
    draft_outputs(job->draft, outputs, goldens);
}

static void add_job(struct job *job)
{
    struct draft *draft = job->draft;
    const struct program *program = program_find(job->app, job->arguments);
    const char *log = find_log(job);
    bool is_trace = is_trace_mode(job);

    if (!program && !is_trace && !job->log.self_check_passed &&
        job->log.run != RUN_SELF_CHECK_FAILED) {
        draft_unplaced(
            draft, job->directory,
            "the program is not known, and its log shows no self-check; add an entry by hand");
        return;
    }
    draft_entry(draft, job->directory);
    draft_key(draft, "config", job->config);
    draft_key(draft, "started", path_join(job->directory, "justrun.sh"));
    draft_key(draft, "log", log);
    draft_key(draft, "stderr", pattern_in(job, "*.e[0-9]*"));
    if (is_trace || (program && program->silent)) {
        draft_comment(draft,
                      permanent_printf("Values are not checked: %s.",
                                       is_trace ? "trace mode computes none" : program->silent));
        draft_key(draft, "check", "completion");
        /* A job whose simulator never loaded leaves a log that looks like a real GPU's. */
        draft_key(draft, "success", "GPGPU-Sim: [*]+ exit detected");
    } else if (program && program->reader) {
        add_results(job, program);
    } else {
        draft_comment(draft, "The program checks itself. Its log must report success.");
        draft_key(draft, "check", "log");
    }
}

static void add_problem(struct job job)
{
    const char *root = job.draft->outputs;
    struct strings configs = list_folder(job.draft, path_join(root, job.problem), true);

    if (configs.count == 0)
        draft_unplaced(job.draft, job.problem, "it holds no configuration's folder");
    for (size_t i = 0; i < configs.count; i++) {
        job.config = configs.items[i];
        job.directory = path_join(job.problem, job.config);
        job.absolute = path_join(root, job.directory);
        job.files = list_folder(job.draft, job.absolute, false);
        if (draft_admits(job.draft, job.directory))
            add_job(&job);
    }
}

/* `prefix` is "" or ends in '/'. */
static void add_tree(struct draft *draft, const char *prefix)
{
    struct strings apps = list_folder(draft, path_join(draft->outputs, prefix), true);

    for (size_t i = 0; i < apps.count; i++) {
        const char *app = permanent_printf("%s%s", prefix, apps.items[i]);

        if (strcmp(apps.items[i], "gpgpu-sim-builds") == 0) /* Copies of the simulator. */
            continue;

        struct strings arguments = list_folder(draft, path_join(draft->outputs, app), true);
        if (arguments.count == 0)
            draft_unplaced(draft, app, "it holds no run");
        for (size_t j = 0; j < arguments.count; j++)
            add_problem((struct job){draft, apps.items[i], arguments.items[j],
                                     .problem = path_join(app, arguments.items[j])});
    }
}

static bool is_tree_name(const char *name)
{
    return fnmatch("sim_run*", name, 0) == 0;
}

bool draft_accel_sim(struct draft *draft, const char *root)
{
    struct strings folders = list_folder(&(struct draft){0}, root, true), trees = {0};

    if (is_tree_name(path_name(root)) || files_matching(root, "*/*/*/justrun.sh").count)
        strings_add(&trees, "");
    else
        for (size_t i = 0; i < folders.count; i++)
            if (is_tree_name(folders.items[i]))
                strings_add(&trees, permanent_printf("%s/", folders.items[i]));
    if (trees.count == 0)
        return false;
    draft->kind = "an Accel-Sim tree";
    draft->outputs = root;
    for (size_t i = 0; i < trees.count; i++)
        add_tree(draft, trees.items[i]);
    return true;
}
