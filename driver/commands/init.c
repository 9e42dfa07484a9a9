#include <string.h>

#include "base/save.h"
#include "driver/commands/command.h"
#include "driver/commands/init/trees.h"
#include "driver/system/files.h"

struct init {
    struct task task;
    const char *manifest, *golden;
};

static const struct setting settings[] = {
    {"output", "FILE", "write the manifest to this new file", to_text,
     offsetof(struct init, manifest), .letter = 'o'},
    {"golden", "DIR", "for an Accel-Sim tree's goldens (default: golden, beside the manifest)",
     to_text, offsetof(struct init, golden)},
    {0},
};

static enum status survey(const struct init *init, const char *folder, struct draft *draft,
                          struct error *error)
{
    const char *root = path_absolute(folder), *home = path_absolute(path_folder(init->manifest));

    if (!is_folder(root))
        return TROUBLE(error, "%s: expected a folder", folder);
    draft->outputs = path_join(home, "outputs");
    draft->golden = init->golden ? path_absolute(init->golden) : path_join(home, "golden");
    if (draft_accel_sim(draft, root))
        return STATUS_OK;
    if (init->golden)
        return TROUBLE(error, "--golden is for an Accel-Sim tree, and %s is not one", folder);
    if (!draft_parboil(draft, root))
        draft_plain_folder(draft, root);
    return STATUS_OK;
}

static enum status write_draft(FILE *out, const char *name, const void *draft, struct error *error)
{
    (void)name, (void)error;
    draft_write(out, draft);
    return STATUS_OK;
}

static enum status work(struct task *task, struct error *error)
{
    const struct init *init = (struct init *)task;
    const char *folder = task->operands.items[0];
    bool prints = strcmp(init->manifest, "-") == 0;
    struct draft draft = {0};
    struct stat existing;

    if (!prints && lstat(init->manifest, &existing) == 0)
        return TROUBLE(error, "%s exists already; give another name, or remove it", init->manifest);
    TRY(survey(init, folder, &draft, error));

    bool has_folders =
        draft_admits_folder(&draft, draft.outputs) && draft_admits_folder(&draft, draft.golden);
    draft_write_lists(stderr, &draft, "");
    if (!has_folders || draft.entry_count == 0)
        return TROUBLE(error, "%s: read as %s, it holds nothing that can be checked", folder,
                       draft.kind);
    if (prints)
        draft_write(stdout, &draft);
    else
        TRY(save_file(init->manifest, (struct content){write_draft, &draft}, error));
    fprintf(stderr, "%zu benchmark%s from %s\n", draft.entry_count, PLURAL(draft.entry_count),
            draft.kind);
    return STATUS_OK;
}

static int run(int argc, char **argv)
{
    struct init init = {{&(struct judgement){0}, .work = work}, "-"};
    const struct usage usage = {
        "init DIR [OPTIONS]",
        "Prints a commented manifest for an Accel-Sim sim_run_* tree, a Parboil tree, or a plain\n"
        "folder of goldens. Lists what it could not place, and the goldens still to be blessed.",
        "  simverify init sim_run_11.0 -o nightly.yaml\n"
        "  simverify init ~/parboil > parboil.yaml",
        1,
        1,
        {{"Options", settings, &init}},
    };

    return task_run(&init.task, &usage, argc, argv);
}

const struct command init_command = {"init", "write a manifest for an existing tree", run};
