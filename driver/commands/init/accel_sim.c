/* sim_run_VERSION/APP/ARGUMENTS/CONFIG, where each night's run reuses the directory. */
#include <fnmatch.h>
#include <string.h>

#include "driver/commands/init/checks.h"
#include "driver/commands/init/job.h"
#include "driver/commands/init/trees.h"
#include "driver/run/record.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

/* An application and its arguments, with a job for each configuration. */
struct workload {
    const char *name; /* APP/ARGUMENTS under the root. */
    const char *app;
    LIST_OF(struct job) jobs;
};

struct tree {
    struct draft *draft;
    LIST_OF(struct workload) workloads;
};

static void read_workload(struct tree *tree, const char *app, const char *name)
{
    const char *folder = path_join(tree->draft->outputs, name);
    struct strings configs = list_folder(tree->draft, folder, true);
    struct workload workload = {name, app};

    if (configs.count == 0)
        draft_unplaced(tree->draft, name, "it holds no configuration's folder");
    EACH (config, configs)
        if (strcmp(*config, EARLIER_FOLDER) != 0 &&
            draft_admits(tree->draft, path_join(name, *config)))
            job_read(PUSH(workload.jobs), app, path_join(folder, *config));
    if (workload.jobs.count)
        *PUSH(tree->workloads) = workload;
}

/* `prefix` is "" or ends in '/'. */
static void read_tree(struct tree *tree, const char *prefix)
{
    struct draft *draft = tree->draft;
    struct strings apps = list_folder(draft, path_join(draft->outputs, prefix), true);

    EACH (app, apps) {
        const char *folder = permanent_printf("%s%s", prefix, *app);

        /* Copies of the simulator, and what `simverify run` keeps. */
        if (strcmp(*app, "gpgpu-sim-builds") == 0 || strcmp(*app, RECORD_FOLDER) == 0)
            continue;

        struct strings arguments = list_folder(draft, path_join(draft->outputs, folder), true);
        if (arguments.count == 0)
            draft_unplaced(draft, folder, "it holds no run");
        EACH (argument, arguments)
            read_workload(tree, *app, path_join(folder, *argument));
    }
}

static struct draft_config *find_config(struct draft *draft, const char *name)
{
    EACH (config, draft->configs)
        if (strcmp(config->name, name) == 0)
            return config;
    *PUSH(draft->configs) = (struct draft_config){name, .is_trace_mode = true};
    return &draft->configs.items[draft->configs.count - 1];
}

static const char *common_folder(const char *folder, const char *path)
{
    while (folder && !path_within(folder, path) && strcmp(folder, path_folder(folder)) != 0)
        folder = path_folder(folder);
    return folder ? folder : path;
}

/* Finds what all the entries share. */
static void survey(const struct tree *tree)
{
    struct draft *draft = tree->draft;

    EACH (workload, tree->workloads) {
        EACH (job, workload->jobs) {
            find_config(draft, job->config)->is_trace_mode &= job->is_trace_mode;
            if (job->executable && job->executable[0] == '/' && !draft->is_addition)
                draft->bin = common_folder(draft->bin, path_folder(path_of_entry(job->executable)));
            if (job->data && !draft->is_addition)
                draft->data = common_folder(draft->data, path_folder(job->data));
        }
    }
}

/* The path by way of a placeholder, if it lies in that one's folder. */
static const char *abbreviated(const char *path, const char *key, const char *folder,
                               const char *(*quote)(const char *))
{
    const char *rest = folder ? path_within(folder, path) : NULL;

    return rest ? permanent_printf("{%s}/%s", key, quote(rest)) : quote(path);
}

/* It makes the link that the launcher would, so that it runs in an empty folder too. */
static void add_command(struct draft *draft, const struct job *job)
{
    const char *executable =
        job->executable[0] == '/' ? path_of_entry(job->executable) : job->executable;
    const char *arguments = job->arguments.code, *link = "";

    if (!draft_admits(
            draft, permanent_printf("%s %s %s", executable, arguments, job->data ? job->data : "")))
        return;
    if (job->data)
        link = permanent_printf("ln -sfn %s data && ",
                                abbreviated(job->data, "data", draft->data, shell_word));
    draft_key(draft, "command",
              permanent_printf("%s%s%s%s", link,
                               abbreviated(executable, "bin", draft->bin, shell_word),
                               *arguments ? " " : "", arguments));
}

/* The run directory may go, so the path leads straight to the suite's data. */
static const char *own_golden(struct draft *draft, const struct job *job)
{
    struct strings words = job->arguments.words;
    const char *name = command_line_fill(&job->arguments, "{-g}");

    if (!name && words.count)
        name = words.items[words.count - 1];

    const char *path = name ? path_absolute(path_join(job->directory, name)) : NULL;
    if (!path || !job->data || !path_within(job->data, path) || is_absent(path) ||
        !draft_admits(draft, path))
        return NULL;
    return abbreviated(path, "data", draft->data, permanent_text);
}

static struct checked_run describe_run(struct draft *draft, const struct workload *workload,
                                       const struct job *job, const char *log)
{
    const struct benchmark_suite *suite;
    struct checked_run run = {
        program_find(workload->app, job->arguments.code ? job->arguments.code : "", &suite),
        job->arguments, "{name}", log, "{benchmark}"};
    size_t writers = 0;

    EACH (other, workload->jobs) {
        if (other->is_trace_mode)
            continue;
        strings_add(&run.directories, other->directory);
        strings_add(&run.logs, other->log_path);
        run.checks_itself |=
            other->log.self_check_passed || (!suite && other->log.run == RUN_SELF_CHECK_FAILED);
        run.shares_data = ++writers > 1;
    }
    if (suite && suite->has_goldens)
        run.own_golden = own_golden(draft, job);

    /* A capture of results alone has no launch to pick. */
    bool is_comparable =
        !run.program->unsteady && !(run.program->include && job->captures_results_only);
    if (job->capture && is_comparable && draft_admits(draft, job->capture)) {
        run.is_captured = true;
        run.capture_file = job->capture;
        run.captures_results_only = job->captures_results_only;
    }
    return run;
}

/* Returns the paths of its goldens. */
static struct strings add_entry(struct draft *draft, const struct workload *workload,
                                const struct job *job)
{
    const char *printed = job->arguments.stdout_file;
    bool is_redirected = printed && draft_admits(draft, printed);
    const char *log = path_join("{name}", is_redirected ? printed : JOB_LOG);

    strings_add(&draft_entry(draft, workload->name)->configs, job->config);
    if (job->executable)
        add_command(draft, job);
    if (is_redirected)
        draft_key(draft, "log", log);
    if (job->is_trace_mode || job->stops_at_limit) {
        draft_key(draft, "check", "completion");
        draft_comment(draft, job->is_trace_mode ? "Trace mode computes no values."
                                                : "It stops at an instruction limit.");
        return (struct strings){0};
    }

    struct checked_run run = describe_run(draft, workload, job, log);
    struct strings names = draft_checks(draft, &run), goldens = {0};

    EACH (name, names)
        strings_add(&goldens, path_join(workload->name, *name));
    if (run.is_captured)
        strings_add(&goldens, permanent_printf("%s.capture", workload->name));
    return goldens;
}

/* Folds the last entry into one from `first` on that has the same lines. */
static bool fold_last_entry(struct draft *draft, size_t first)
{
    const struct draft_entry *last = &draft->entries.items[draft->entries.count - 1];

    for (struct draft_entry *entry = &draft->entries.items[first]; entry < last; entry++) {
        if (strcmp(strings_joined(entry->lines, "\n"), strings_joined(last->lines, "\n")) == 0) {
            strings_add(&entry->configs, last->configs.items[0]);
            draft->entries.count--;
            return true;
        }
    }
    return false;
}

/* Its jobs share one entry, unless they can be checked in different ways. */
static void add_workload(struct draft *draft, const struct workload *workload)
{
    size_t first = draft->entries.count;
    bool takes_traces = false;

    EACH (job, workload->jobs) {
        if (find_config(draft, job->config)->is_trace_mode)
            continue;
        if (draft->entries.count == first)
            takes_traces = !job->arguments.stdout_file;

        struct strings goldens = add_entry(draft, workload, job);
        if (!fold_last_entry(draft, first))
            EACH (golden, goldens)
                draft_expect_golden(draft, *golden);
    }
    /* Such a configuration overrides what an entry checks, but not where its log is. */
    EACH (job, workload->jobs) {
        if (!find_config(draft, job->config)->is_trace_mode)
            continue;
        if (takes_traces) {
            strings_add(&draft->entries.items[first].configs, job->config);
        } else {
            add_entry(draft, workload, job);
            fold_last_entry(draft, first);
        }
    }
}

static void add_settings(struct draft *draft, const char *runs)
{
    struct strings *lines = &draft->settings;

    strings_add(lines, permanent_printf("runs: '%s'  # Each must have an entry.", runs));
    strings_add(lines, "defaults:\n"
                       "  directory: '{name}'\n"
                       "  started: '{name}/" JOB_SCRIPT "'\n"
                       "  log: '{name}/" JOB_LOG "'\n"
                       "  stderr: '{name}/" JOB_STDERR "'");
    if (draft->bin || draft->data)
        strings_add(lines, "  vars:  # Where the programs and their inputs are.");
    if (draft->bin)
        strings_add(lines, permanent_printf("    bin: %s", yaml_scalar(draft->bin)));
    if (draft->data)
        strings_add(lines, permanent_printf("    data: %s", yaml_scalar(draft->data)));
    strings_add(&draft->heading, "To capture every job, launch with");
    strings_add(&draft->heading,
                "    --benchmark_exec_prefix 'simverify capture -o run.capture --'");
}

static bool is_tree_name(const char *name)
{
    return fnmatch("sim_run*", name, 0) == 0;
}

bool draft_accel_sim(struct draft *draft, const char *root)
{
    struct strings folders = list_folder(&(struct draft){0}, root, true), prefixes = {0};
    bool is_tree = is_tree_name(path_name(root)) || files_matching(root, "*/*/*/" JOB_SCRIPT).count;
    struct tree tree = {draft};

    EACH (folder, folders)
        if (!is_tree && is_tree_name(*folder))
            strings_add(&prefixes, permanent_printf("%s/", *folder));
    if (is_tree)
        strings_add(&prefixes, "");
    if (prefixes.count == 0)
        return false;
    draft->kind = "an Accel-Sim tree";
    draft->outputs = root;
    EACH (prefix, prefixes)
        read_tree(&tree, *prefix);
    survey(&tree);
    if (draft->bin && !draft_admits_folder(draft, draft->bin))
        draft->bin = NULL;
    if (draft->data && !draft_admits_folder(draft, draft->data))
        draft->data = NULL;
    EACH (workload, tree.workloads)
        add_workload(draft, workload);
    add_settings(draft, is_tree ? "*/*/*/" JOB_SCRIPT : "sim_run*/*/*/*/" JOB_SCRIPT);
    return true;
}
