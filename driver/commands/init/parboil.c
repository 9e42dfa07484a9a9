/*
 * A run writes benchmarks/B/run/SET/FILE. Its golden is datasets/B/SET/output/FILE in Parboil 2.5,
 * and benchmarks/B/output/SET/FILE in the 2007 release.
 */
#include <string.h>

#include "driver/commands/init/trees.h"
#include "driver/system/files.h"
#include "driver/system/permanent.h"
#include "driver/system/wildcards.h"

/* Adds the names of the folders in `folder` that are not yet listed. */
static void add_names(struct draft *draft, const char *folder, struct strings *names)
{
    struct strings found = list_folder(draft, path_join(draft->golden, folder), true);
    size_t known_count = names->count;

    for (size_t i = 0; i < found.count; i++) {
        size_t known = 0;

        while (known < known_count && strcmp(names->items[known], found.items[i]) != 0)
            known++;
        if (known == known_count)
            strings_add(names, found.items[i]);
    }
}

/* Returns how many results the folder holds, and the name of one. */
static size_t count_results(struct draft *draft, const char *folder, const char **name)
{
    struct strings files = list_folder(draft, path_join(draft->golden, folder), false);
    size_t count = 0;

    for (size_t i = 0; i < files.count; i++) {
        if (strcmp(files.items[i], "DESCRIPTION") != 0) {
            *name = files.items[i];
            count++;
        }
    }
    return count;
}

static void add_set(struct draft *draft, const struct reader *reader, const char *program,
                    const char *set)
{
    const char *run = permanent_printf("benchmarks/%s/run/%s", program, set), *name = "";
    const char *golden = permanent_printf("datasets/%s/%s/output", program, set);

    if (!is_folder(path_join(draft->golden, path_folder(golden))) &&
        (is_folder(permanent_printf("%s/benchmarks/%s/output", draft->golden, program)) ||
         !is_folder(path_join(draft->golden, "datasets"))))
        golden = permanent_printf("benchmarks/%s/output/%s", program, set);

    size_t count = count_results(draft, golden, &name);
    if (count > 1 || (count == 0 && count_results(draft, run, &name) != 1)) {
        draft_unplaced(draft, golden,
                       count ? "expected one golden, found several"
                             : "there is no golden, and no single output to name one after");
        return;
    }
    if (!draft_admits(draft, path_join(run, name)))
        return;
    draft_entry(draft, permanent_printf("%s-%s", program, set));
    draft_key(draft, "tags", set);
    draft_outputs(draft,
                  &(struct draft_output){path_join(run, name), path_join(golden, name), reader}, 1);
    draft_expect_golden(draft, path_join(golden, name));
}

static void add_program(struct draft *draft, const char *program)
{
    const struct reader *reader = reader_find(permanent_printf("parboil/%s", program));
    struct strings sets = {0};

    add_names(draft, path_join("datasets", program), &sets);
    add_names(draft, permanent_printf("benchmarks/%s/output", program), &sets);
    add_names(draft, permanent_printf("benchmarks/%s/run", program), &sets);
    if (!reader || sets.count == 0)
        draft_unplaced(draft, path_join("benchmarks", program),
                       reader ? "it has no data set" : "there is no reader of this name");
    for (size_t i = 0; reader && i < sets.count; i++)
        add_set(draft, reader, program, sets.items[i]);
}

bool draft_parboil(struct draft *draft, const char *root)
{
    static const char *const signs[] = {"datasets/*/*/output/*", "benchmarks/*/output/*/*",
                                        "benchmarks/*/run/*/*",
                                        "benchmarks/*/tools/compare-output"};
    struct strings programs = {0};
    size_t sign = 0;

    while (files_matching(root, signs[sign]).count == 0)
        if (++sign == COUNT_OF(signs))
            return false;
    draft->kind = "a Parboil tree";
    draft->outputs = draft->golden = root;
    add_names(draft, "benchmarks", &programs);
    add_names(draft, "datasets", &programs);
    for (size_t i = 0; i < programs.count; i++)
        add_program(draft, programs.items[i]);
    return true;
}
