#include "driver/run/plan.h"

#include <string.h>
#include <unistd.h>

#include "driver/support/files.h"
#include "driver/support/keep.h"

static void add(struct patterns *list, const char *text)
{
    *KEEP_PUSH(list->items, list->count) = text;
}

static void describe(struct plan *plan, const char *text)
{
    plan->command = plan->command ? keep_printf("%s %s", plan->command, text) : text;
}

static enum status find_directory(struct plan *plan, const char *outputs, struct error *error)
{
    const struct benchmark *benchmark = plan->benchmark;
    const char *file = benchmark->request_count ? benchmark->paths[0].output : benchmark->log;
    const char *own = benchmark->directory ? benchmark->directory
                      : file               ? path_folder(file)
                                           : benchmark->name;

    plan->process.directory = path_join(outputs, own);
    if (!benchmark->directory && file && strpbrk(own, "*?") &&
        access(plan->process.directory, F_OK) != 0)
        return NODE_ERROR(benchmark->command, error,
                          "\"%s\" needs a \"directory\" to run in, since %s is a pattern",
                          benchmark->name, own);
    return STATUS_OK;
}

/* A pattern names files that the command itself writes. */
static const char *stream_path(const struct benchmark *benchmark, const char *outputs,
                               const char *named, const char *kind)
{
    if (named && (!strpbrk(named, "*?[") || access(path_join(outputs, named), F_OK) == 0))
        return path_join(outputs, named);
    return record_path(outputs, benchmark, kind);
}

/* A later variable replaces an earlier one, so the most specific come last. */
static enum status add_environment(struct plan *plan, const struct placeholders *placeholders,
                                   struct error *error)
{
    struct patterns *environment = &plan->process.environment;

    add(environment, keep_printf("PWD=%s", path_absolute(plan->process.directory)));
    for (size_t i = placeholders->count; i-- > 0;)
        add(environment, keep_printf(PLACEHOLDER_PREFIX "%s=%s", placeholders->items[i].key,
                                     placeholders->items[i].value));
    for (size_t layer = MAX_LAYERS; layer-- > 0;) {
        const struct node *map = node_get(plan->benchmark->layers.maps[layer], "env");

        for (size_t i = 0; map && i < map->count; i += 2) {
            const char *value;

            TRY(placeholders_fill(placeholders, map->items[i + 1], &value, error));
            add(environment, keep_printf("%s=%s", map->items[i]->text, value));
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
    add(&plan->process.words, "/bin/sh");
    add(&plan->process.words, "-c");
    add(&plan->process.words, keep_printf("%.*s%s", length, text, ending));
    add(&plan->process.words, "sh");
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
        add(&plan->process.words, word);
        describe(plan, word);
    }
    return STATUS_OK;
}

enum status plan_make(const struct benchmark *benchmark, const char *outputs, const char *launcher,
                      struct plan *plan, struct error *error)
{
    const struct node given = {NODE_SCALAR, "--launcher", 1, launcher};
    const struct node *prefix = launcher ? &given : benchmark->launcher;
    struct placeholders placeholders = {.is_strict = benchmark->placeholders.is_strict};

    *plan = (struct plan){
        benchmark,
        {.time_limit = benchmark->run_time_limit},
        stream_path(benchmark, outputs, benchmark->log, "log"),
        stream_path(benchmark, outputs, benchmark->stderr_log, "stderr"),
    };
    for (size_t i = 0; i < benchmark->placeholders.count; i++)
        placeholders_add(&placeholders, benchmark->placeholders.items[i].key,
                         benchmark->placeholders.items[i].value);
    if (benchmark->request_count)
        placeholders_add(&placeholders, "output",
                         path_join(path_absolute(outputs), benchmark->paths[0].output));
    TRY(find_directory(plan, outputs, error));
    TRY(add_environment(plan, &placeholders, error));
    if (prefix && prefix->text[0])
        TRY(add_shell(plan, &placeholders, prefix, " \"$@\"", error));
    return add_command(plan, &placeholders, error);
}
