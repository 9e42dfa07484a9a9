#include <string.h>

#include "compare/compare.h"
#include "driver/commands/command.h"
#include "driver/commands/init/trees.h"
#include "driver/options/arguments.h"
#include "driver/system/files.h"
#include "driver/system/text.h"

struct init {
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

static enum status write_manifest(int argc, char **argv, struct error *error)
{
    struct init init = {"-"};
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
    struct strings operands;
    struct draft draft = {0};
    struct stat existing;

    TRY(arguments_parse(&usage, argc, argv, &operands, error));
    if (strcmp(init.manifest, "-") != 0 && lstat(init.manifest, &existing) == 0)
        return TROUBLE(error, "%s exists already; give another name, or remove it", init.manifest);
    TRY(survey(&init, operands.items[0], &draft, error));

    bool has_folders =
        draft_admits_folder(&draft, draft.outputs) && draft_admits_folder(&draft, draft.golden);
    draft_write_lists(stderr, &draft, "");
    if (!has_folders || draft.entry_count == 0)
        return TROUBLE(error, "%s: read as %s, it holds nothing that can be checked",
                       operands.items[0], draft.kind);
    TRY(file_save(init.manifest, draft_write, &draft, error));
    fprintf(stderr, "%zu benchmark%s from %s\n", draft.entry_count, PLURAL(draft.entry_count),
            draft.kind);
    return STATUS_OK;
}

static int run(int argc, char **argv)
{
    struct error error;

    if (write_manifest(argc, argv, &error) == STATUS_OK)
        return VERDICT_PASS;
    complain("%s", error.message);
    return VERDICT_ERROR;
}

const struct command init_command = {"init", "write a manifest for an existing tree", run};
