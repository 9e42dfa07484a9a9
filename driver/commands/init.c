#include <string.h>

#include "base/save.h"
#include "driver/commands/command.h"
#include "driver/commands/init/addition.h"
#include "driver/commands/init/trees.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"

struct init {
    struct task task;
    const char *manifest, *extended, *golden, *suite;
    bool captures_all;
};

#define AT(member) offsetof(struct init, member)

static const struct setting settings[] = {
    {"output", "FILE", "write the manifest to this new file", to_text, AT(manifest), .letter = 'o'},
    {"add", "MANIFEST", "add the runs that it does not list, and keep the rest as it is", to_text,
     AT(extended)},
    {"golden", "DIR", "for an Accel-Sim tree's goldens (default: golden, beside the manifest)",
     to_text, AT(golden)},
    {"suite", "NAME", "in place of DIR: run a whole suite, such as rodinia-3.1", to_text,
     AT(suite)},
    {"capture", NULL, "with --suite: check every program by its capture", to_switch,
     AT(captures_all)},
    {0},
};

static enum status check_options(const struct init *init, struct error *error)
{
    struct stat existing;

    if (!init->suite == !init->task.operands.count)
        return TROUBLE(error, "give either a folder or --suite");
    if (init->captures_all && !init->suite)
        return TROUBLE(error, "--capture needs --suite; in a tree, each job's script says whether "
                              "it is captured");
    if (init->extended && (init->manifest || init->golden || init->suite))
        return TROUBLE(error, "--add edits its manifest, so it takes no -o, --golden or --suite");
    if (init->manifest && strcmp(init->manifest, "-") != 0 && lstat(init->manifest, &existing) == 0)
        return TROUBLE(error, "%s exists already; give another name, or add to it with --add",
                       init->manifest);
    return STATUS_OK;
}

static enum status read_tree(const struct init *init, const char *folder, struct draft *draft,
                             struct error *error)
{
    const char *root = path_absolute(folder);
    const char *home = path_absolute(init->manifest ? path_folder(init->manifest) : ".");

    if (!is_folder(root))
        return TROUBLE(error, "%s: expected a folder", folder);
    draft->outputs = path_join(home, "outputs");
    if (!draft->golden)
        draft->golden = init->golden ? path_absolute(init->golden) : path_join(home, "golden");
    strings_add(&draft->heading, "Written by `simverify init`. To replace a default, give an entry "
                                 "a line such as");
    strings_add(&draft->heading, "\"tolerance: {rel: 1e-5}\". `simverify init DIR --add THIS_FILE` "
                                 "keeps such edits.");
    if (!draft_accel_sim(draft, root)) {
        if (init->golden)
            return TROUBLE(error, "--golden is for an Accel-Sim tree, and %s is not one", folder);
        if (!draft_parboil(draft, root))
            draft_plain_folder(draft, root);
    }

    bool has_folders =
        draft_admits_folder(draft, draft->outputs) && draft_admits_folder(draft, draft->golden);
    draft_write_lists(stderr, draft);
    if (!has_folders || draft->entries.count == 0)
        return TROUBLE(error, "%s: read as %s, it holds nothing that can be checked", folder,
                       draft->kind);
    return STATUS_OK;
}

static enum status write_draft(FILE *out, const char *name, const void *draft, struct error *error)
{
    (void)name, (void)error;
    draft_write(out, draft);
    return STATUS_OK;
}

static enum status add_to_manifest(const struct init *init, struct error *error)
{
    struct addition addition = {0};
    struct draft draft = {0};

    TRY(addition_begin(&addition, init->extended, &draft, error));
    TRY(read_tree(init, init->task.operands.items[0], &draft, error));
    TRY(addition_save(&addition, &draft, error));
    fprintf(stderr, "%zu benchmark%s added\n", addition.added.count, PLURAL(addition.added.count));
    return STATUS_OK;
}

static enum status work(struct task *task, struct error *error)
{
    const struct init *init = (struct init *)task;
    struct draft draft = {0};
    size_t count = 0;

    TRY(check_options(init, error));
    if (init->extended)
        return add_to_manifest(init, error);
    if (init->suite && init->golden)
        return TROUBLE(error, "--golden is for an Accel-Sim tree");
    TRY(init->suite ? draft_shipped(&draft, init->suite, init->captures_all, error)
                    : read_tree(init, task->operands.items[0], &draft, error));
    if (!init->manifest || strcmp(init->manifest, "-") == 0)
        draft_write(stdout, &draft);
    else
        TRY(save_file(init->manifest, (struct content){write_draft, &draft}, error));
    EACH (entry, draft.entries)
        count += entry->configs.count ? entry->configs.count : 1;
    fprintf(stderr, "%zu benchmark%s from %s\n", count, PLURAL(count), draft.kind);
    return STATUS_OK;
}

static int run(int argc, char **argv)
{
    struct init init = {{&(struct judgement){0}, .work = work}};
    const struct usage usage = {
        "init DIR [OPTIONS]",
        "Prints a commented manifest for an Accel-Sim sim_run_* tree, a Parboil tree, or a plain\n"
        "folder of goldens. Lists what it could not place, and the goldens still to be blessed.",
        "  simverify init sim_run_11.0 -o nightly.yaml\n"
        "  simverify init sim_run_11.0 --add nightly.yaml\n"
        "  simverify init --suite rodinia-3.1 --capture -o rodinia.yaml",
        0,
        1,
        {{"Options", settings, &init}},
    };

    return task_run(&init.task, &usage, argc, argv);
}

const struct command init_command = {"init", "write a manifest for an existing tree", run};
