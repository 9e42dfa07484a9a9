#include "driver/run/plan.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "driver/system/files.h"
#include "driver/system/hash.h"
#include "driver/system/permanent.h"

static void describe(struct plan *plan, const char *text)
{
    plan->command = plan->command ? permanent_printf("%s %s", plan->command, text) : text;
}

static enum status find_directory(struct plan *plan, const char *outputs, struct error *error)
{
    const struct benchmark *benchmark = plan->benchmark;
    struct named_file file = benchmark->request_count ? benchmark->paths[0].output : benchmark->log;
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

/* `head` and its like end a pipeline early on purpose, which pipefail would take for a crash. */
static bool needs_pipefail(const char *code)
{
    static const char *const cutters[] = {"| head", "|head", "yes |", "yes|", "grep -q", "grep -m"};
    const char *bar = code;

    while ((bar = strchr(bar, '|')) && bar[1] == '|')
        bar += 2;
    for (size_t i = 0; i < COUNT_OF(cutters); i++)
        if (strstr(code, cutters[i]))
            return false;
    return bar;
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
    /* "program | tee log" would end with tee's exit code. Not every sh has pipefail. */
    if (needs_pipefail(text)) {
        strings_add(&plan->process.words, "bash");
        strings_add(&plan->process.words, "--posix");
        strings_add(&plan->process.words, "-o");
        strings_add(&plan->process.words, "pipefail");
    } else {
        strings_add(&plan->process.words, "/bin/sh");
    }
    strings_add(&plan->process.words, "-c");
    strings_add(&plan->process.words, permanent_printf("%.*s%s", length, text, ending));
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
    return hash;
}

enum status plan_make(const struct benchmark *benchmark, const char *outputs, const char *launcher,
                      struct plan *plan, struct error *error)
{
    const struct node given = {NODE_SCALAR, "--launcher", 1, launcher};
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
    if (benchmark->request_count)
        placeholders_add(&placeholders, "output",
                         path_join(path_absolute(outputs), benchmark->paths[0].output.path));
    TRY(find_directory(plan, outputs, error));
    TRY(add_environment(plan, &placeholders, error));
    if (prefix && prefix->text[0])
        TRY(add_shell(plan, &placeholders, prefix, " \"$@\"", error));
    return add_command(plan, &placeholders, error);
}
