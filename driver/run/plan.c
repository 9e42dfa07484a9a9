#include "driver/run/plan.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "driver/run/pipelines.h"
#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

static void describe(struct plan *plan, const char *text)
{
    plan->command = plan->command ? permanent_printf("%s %s", plan->command, text) : text;
}

static bool has_result_file(const struct benchmark *benchmark)
{
    return benchmark->request_count > (size_t)benchmark->is_captured;
}

static enum status find_directory(struct plan *plan, const char *outputs, struct error *error)
{
    const struct benchmark *benchmark = plan->benchmark;
    struct named_file file =
        has_result_file(benchmark) ? benchmark->paths[0].output : benchmark->log;
    const char *own = benchmark->directory ? benchmark->directory
                      : file.path          ? path_folder(file.path)
                                           : benchmark->name;

    plan->process.directory = path_join(outputs, own);
    if (!benchmark->directory && file.pattern && has_wildcard(path_folder(file.pattern)) &&
        access(plan->process.directory, F_OK) != 0)
        return NODE_ERROR(benchmark->command, error,
                          "\"%s\" needs a \"directory\" to run in, since %s is a pattern",
                          benchmark->name, own);
    return STATUS_OK;
}

/* A pattern names files that the command itself writes. */
const char *plan_stream(const struct benchmark *benchmark, const char *outputs,
                        struct named_file named, const char *kind)
{
    if (named.path && (!named.pattern || access(path_join(outputs, named.path), F_OK) == 0))
        return path_join(outputs, named.path);
    return record_path(outputs, benchmark, kind);
}

/* A later variable replaces an earlier one, so the most specific come last. */
static enum status add_environment(struct plan *plan, const struct placeholders *placeholders,
                                   struct error *error)
{
    struct strings *environment = &plan->process.environment;

    strings_add(environment, permanent_printf("PWD=%s", path_absolute(plan->process.directory)));
    for (size_t i = placeholders->count; i-- > 0;)
        strings_add(environment,
                    permanent_printf(PLACEHOLDER_PREFIX "%s=%s", placeholders->items[i].key,
                                     placeholders->items[i].value));
    for (size_t layer = MAX_LAYERS; layer-- > 0;) {
        const struct node *map = node_get(plan->benchmark->layers.maps[layer], "env");

        for (size_t i = 0; map && i < map->count; i += 2) {
            const char *value;

            TRY(placeholders_fill(placeholders, map->items[i + 1], &value, error));
            strings_add(environment, permanent_printf("%s=%s", map->items[i]->text, value));
            describe(plan, environment->items[environment->count - 1]);
        }
    }
    return STATUS_OK;
}

/* `ending` follows the user's code. */
static enum status add_shell(struct plan *plan, const struct placeholders *placeholders,
                             const struct node *code, const char *ending, struct error *error)
{
    const char *text;

    TRY(placeholders_fill(placeholders, code, &text, error));
    describe(plan, text);
    TRY(placeholders_refer(placeholders, code, &text, error));

    int length = (int)strlen(text);
    while (length > 0 && text[length - 1] == '\n')
        length--;

    const char *script = permanent_printf("%.*s%s", length, text, ending);
    /* "program | tee log" would end with tee's exit code. Not every sh has pipefail. */
    if (has_pipeline(text)) {
        script = pipelines_allow_cuts(script);
        strings_add(&plan->process.words, "bash");
        strings_add(&plan->process.words, "--posix");
        strings_add(&plan->process.words, "-o");
        strings_add(&plan->process.words, "pipefail");
    } else {
        strings_add(&plan->process.words, "/bin/sh");
    }
    strings_add(&plan->process.words, "-c");
    strings_add(&plan->process.words, script);
    strings_add(&plan->process.words, "sh");
    return STATUS_OK;
}

static enum status add_command(struct plan *plan, const struct placeholders *placeholders,
                               struct error *error)
{
    const struct node *command = plan->benchmark->command;

    if (command->kind == NODE_SCALAR)
        return add_shell(plan, placeholders, command, "", error);
    for (size_t i = 0; i < command->count; i++) {
        const char *word;

        TRY(placeholders_fill(placeholders, command->items[i], &word, error));
        strings_add(&plan->process.words, word);
        describe(plan, word);
    }
    return STATUS_OK;
}

/* As the manifest writes them, so that moving the folders changes nothing. */
const char *plan_fingerprint(const struct benchmark *benchmark)
{
    const struct node *nodes[2 * MAX_LAYERS + 1] = {benchmark->command};
    const char *hash = "";

    for (size_t layer = 0; layer < MAX_LAYERS; layer++) {
        nodes[2 * layer + 1] = node_get(benchmark->layers.maps[layer], "vars");
        nodes[2 * layer + 2] = node_get(benchmark->layers.maps[layer], "env");
    }
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        for (size_t item = 0; nodes[i] && item <= nodes[i]->count; item++)
            hash = hash_text(permanent_printf("%s%s", hash,
                                              (item ? nodes[i]->items[item - 1] : nodes[i])->text));
    return benchmark->is_captured
               ? hash_text(permanent_printf("%s capture %d", hash, (int)benchmark->capture_mode))
               : hash;
}

/* Of the placeholders' variables, only those that the words use are worth a reader's time. */
static const char *line_for_shell(const struct process *process)
{
    const char *all = strings_joined(process->words, " ");
    struct strings words = {0};

    EACH (variable, process->environment) {
        const char *name = permanent_copy(*variable, strcspn(*variable, "="));
        bool is_ours = strncmp(name, PLACEHOLDER_PREFIX, strlen(PLACEHOLDER_PREFIX)) == 0;

        if (is_ours ? strstr(all, name) != NULL : strcmp(name, "PWD") != 0)
            strings_add(&words, shell_word(*variable));
    }

    const char *prefix = words.count ? "env " : "";
    EACH (word, process->words)
        strings_add(&words, shell_word(*word));
    return permanent_printf("%s%s", prefix, strings_joined(words, " "));
}

/* It goes after the launcher's words, so that it runs on the machine that the program does. */
static void insert_capture(struct plan *plan, size_t position, struct strings options)
{
    struct strings before = plan->process.words, *words = &plan->process.words;

    plan->program = line_for_shell(&plan->process);
    *words = (struct strings){0};
    for (size_t i = 0; i < before.count; i++) {
        if (i == position) {
            strings_add(words, path_absolute("/proc/self/exe"));
            strings_add(words, "capture");
            EACH (option, options)
                strings_add(words, *option);
            strings_add(words, "--");
        }
        strings_add(words, before.items[i]);
    }
    if (strings_have(options, "--follow"))
        describe(plan, "(with --follow)");
}

enum status plan_make(const struct benchmark *benchmark, const char *outputs, const char *launcher,
                      struct strings capture, struct plan *plan, struct error *error)
{
    const struct node given = {NODE_SCALAR, .path = "--launcher", .line = 1, .text = launcher};
    const struct node *prefix = launcher ? &given : benchmark->launcher;
    struct placeholders placeholders = {.is_strict = benchmark->placeholders.is_strict};

    *plan = (struct plan){
        benchmark,
        {.time_limit = INFINITY},
        plan_stream(benchmark, outputs, benchmark->log, "log"),
        plan_stream(benchmark, outputs, benchmark->stderr_log, "stderr"),
    };
    for (size_t i = 0; i < benchmark->placeholders.count; i++)
        placeholders_add(&placeholders, benchmark->placeholders.items[i].key,
                         benchmark->placeholders.items[i].value);
    if (has_result_file(benchmark))
        placeholders_add(&placeholders, "output",
                         path_join(path_absolute(outputs), benchmark->paths[0].output.path));
    TRY(find_directory(plan, outputs, error));
    TRY(add_environment(plan, &placeholders, error));
    if (prefix && prefix->text[0])
        TRY(add_shell(plan, &placeholders, prefix, " \"$@\"", error));

    size_t launcher_words = plan->process.words.count;
    TRY(add_command(plan, &placeholders, error));
    if (capture.count)
        insert_capture(plan, launcher_words, capture);
    return STATUS_OK;
}
