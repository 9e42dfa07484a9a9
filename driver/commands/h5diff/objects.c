/* Pairs the two files' objects and attributes by name, and prints h5diff's report on them. */
#include <inttypes.h>
#include <string.h>

#include "compare/simd/simd.h"
#include "driver/commands/h5diff/h5diff.h"
#include "driver/system/permanent.h"
#include "readers/interface/interface.h"

/* Steps through two sorted lists. One of `nodes` is NULL for a name on one side only. */
struct merge {
    const struct hdf5_node *next[2], *nodes[2];
    size_t root_lengths[2];
    bool is_of_attributes;
    const char *name;
};

/* The order of a walk: all that is in "a" comes before "a b". */
static int path_order(const char *first, const char *second)
{
    for (; *first && *first == *second; first++)
        second++;
    return (*first == '/' ? 1 : 2 * (unsigned char)*first) -
           (*second == '/' ? 1 : 2 * (unsigned char)*second);
}

static const char *relative(const struct merge *merge, int side, const char *path)
{
    return strcmp(path, "/") == 0 ? "" : path + merge->root_lengths[side];
}

static bool advance(struct merge *merge)
{
    const char *names[2] = {NULL, NULL};

    for (int side = 0; side < 2; side++) {
        const struct hdf5_node **next = &merge->next[side];

        while (*next && ((*next)->kind == NODE_ATTRIBUTE) != merge->is_of_attributes)
            *next = merge->is_of_attributes ? NULL : (*next)->next;
        if (*next)
            names[side] =
                merge->is_of_attributes ? (*next)->name : relative(merge, side, (*next)->name);
    }

    int order = !names[0] || !names[1]
                    ? !names[0] - !names[1]
                    : (merge->is_of_attributes ? strcmp : path_order)(names[0], names[1]);
    merge->name = names[order > 0];
    for (int side = 0; side < 2; side++) {
        merge->nodes[side] = (side ? order < 0 : order > 0) ? NULL : merge->next[side];
        if (merge->nodes[side])
            merge->next[side] = merge->nodes[side]->next;
    }
    return merge->name;
}

static bool is_excluded(const struct strings *paths, const char *path)
{
    for (size_t i = 0; i < paths->count; i++) {
        size_t length = strlen(paths->items[i]);

        if (length && strncmp(path, paths->items[i], length) == 0 && strchr("/", path[length]))
            return true;
    }
    return false;
}

static void print_presence(const struct h5diff *run, const struct merge *merge, const char *name)
{
    h5diff_print(run, "%5c %6c    %-15s\n", merge->nodes[0] ? 'x' : ' ',
                 merge->nodes[1] ? 'x' : ' ', name);
}

/* With -r the heading comes before the values. Otherwise only what differs is named. */
static void report_arrays(struct h5diff *run, const struct arrays *arrays, const char *heading)
{
    bool reports = run->options->reports;

    if (reports)
        h5diff_print(run, "%s", heading);

    uint64_t count = h5diff_arrays(run, arrays);
    if (reports || count)
        h5diff_print(run, "%s%" PRIu64 " differences found\n", reports ? "" : heading, count);
}

static void compare_attributes(struct h5diff *run, const struct arrays *owners)
{
    const struct merge start = {{owners->nodes[0]->next, owners->nodes[1]->next},
                                .is_of_attributes = true};
    size_t common = 0, only[2] = {0, 0};
    int level = run->options->level;

    if (is_excluded(&run->options->excluded_attributes, owners->nodes[0]->name))
        return;
    if (level == 2)
        h5diff_print(run, "   obj1   obj2\n --------------------------------------\n");
    for (struct merge merge = start; advance(&merge);) {
        ++*(merge.nodes[0] && merge.nodes[1] ? &common : &only[!merge.nodes[0]]);
        if (level == 2)
            print_presence(run, &merge, merge.name);
    }
    if (level > 0)
        h5diff_print(run, "Attributes status:  %zu common, %zu only in obj1, %zu only in obj2\n",
                     common, only[0], only[1]);
    h5diff_raise(run, only[0] || only[1], NULL);
    for (struct merge merge = start; advance(&merge);) {
        struct arrays arrays = {{owners->sources[0], owners->sources[1]},
                                {merge.nodes[0], merge.nodes[1]}};
        struct arena texts = {0};

        if (!merge.nodes[0] || !merge.nodes[1])
            continue;
        /* A dimension scale lists the datasets that use it, the excluded ones too. */
        if (run->options->excluded_paths.count && strcmp(merge.name, "REFERENCE_LIST") == 0)
            continue;
        for (int side = 0; side < 2; side++)
            arrays.titles[side] =
                must(arena_printf(&texts, "%s of <%s>", merge.name, owners->nodes[side]->name));
        report_arrays(run, &arrays,
                      must(arena_printf(&texts, "attribute: <%s> and <%s>\n", arrays.titles[0],
                                        arrays.titles[1])));
        arena_clear(&texts);
    }
}

static bool dangles(const struct h5diff *run, const struct hdf5_node *node)
{
    return node && run->options->follows_links &&
           (node->kind == NODE_SOFT_LINK || node->kind == NODE_EXTERNAL_LINK);
}

/* For anything but datasets. */
static bool differ(struct h5diff *run, const struct merge *merge)
{
    const struct hdf5_node *golden = merge->nodes[0], *actual = merge->nodes[1];
    struct error error;
    bool equal = true;

    if (golden->kind == NODE_GROUP) /* Groups that were listed before must be the same two. */
        return golden->text && actual->text &&
               strcmp(relative(merge, 0, golden->text), relative(merge, 1, actual->text)) != 0;
    if (golden->kind != NODE_NAMED_TYPE)
        return !dangles(run, golden) && strcmp(golden->text, actual->text) != 0;
    if (hdf5_named_types_equal(golden, actual, &equal, &error) != STATUS_OK)
        h5diff_raise(run, 2, error.message);
    return !equal;
}

static void compare_objects(struct h5diff *run, const struct merge *merge, struct arrays arrays)
{
    static const char *const kinds[][2] = {
        {"group  ", "GROUP"}, {"dataset", "DATASET"},      {"datatype", "TYPE"},
        {"link   ", "LINK"},  {"external link", "UDLINK"}, {"user defined link", "UDLINK"}};
    const struct hdf5_node *golden = merge->nodes[0], *actual = merge->nodes[1];
    bool is_dangling = dangles(run, golden);
    char text[MESSAGE_SIZE] = "";

    if (run->options->refuses_dangling && (is_dangling || dangles(run, actual)))
        return; /* The listing has made it an error. */
    if (is_dangling != dangles(run, actual)) {
        h5diff_raise(run, 1, NULL);
        if (run->options->is_verbose)
            h5diff_print(run, "obj%d <%s> is a dangling link.\n", 2 - is_dangling,
                         merge->nodes[!is_dangling]->name);
        h5diff_print(run, "1 differences found\n");
        return;
    }
    if (golden->kind != actual->kind && !is_dangling) {
        append(text, sizeof text, "<%s> is of type H5G_%s and <%s> is of type H5G_%s", golden->name,
               kinds[golden->kind][1], actual->name, kinds[actual->kind][1]);
        h5diff_not_comparable(run, text);
        return;
    }
    for (int side = 0; side < 2; side++) {
        arrays.nodes[side] = merge->nodes[side];
        arrays.titles[side] = strrchr(merge->nodes[side]->name, '/') + 1;
    }
    append(text, sizeof text, "%s%s: <%.900s> and <%.900s>\n", run->options->level ? "\n" : "",
           is_dangling ? "dangling link" : kinds[golden->kind][0], golden->name, actual->name);
    if (golden->kind == NODE_DATASET) {
        report_arrays(run, &arrays, text);
    } else {
        bool differs = differ(run, merge);

        h5diff_raise(run, differs, NULL);
        if (run->options->is_verbose || differs)
            h5diff_print(run, run->options->is_verbose ? "%s%d differences found\n" : "%s", text,
                         differs);
    }
    if (golden->kind <= NODE_NAMED_TYPE)
        compare_attributes(run, &arrays);
}

/* Lists the objects, and returns whether both sides have the same. */
static bool list_objects(struct h5diff *run, struct merge merge, bool prints)
{
    bool are_files = merge.root_lengths[0] + merge.root_lengths[1] == 0, are_same = true;

    if (prints)
        h5diff_print(run, "\n%s\n---------------------------------------\n",
                     are_files ? "file1     file2" : "group1   group2");
    while (advance(&merge)) {
        if (is_excluded(&run->options->excluded_paths, merge.name))
            continue;
        are_same &= merge.nodes[0] && merge.nodes[1];
        if (prints)
            print_presence(run, &merge, are_files && !merge.name[0] ? "/" : merge.name);
        for (int side = 0; side < 2 && run->options->refuses_dangling; side++)
            if (dangles(run, merge.nodes[side]))
                h5diff_raise(run, 2,
                             permanent_printf("<%s> is a dangling link", merge.nodes[side]->name));
    }
    h5diff_print(run, "%s", prints ? "\n" : "");
    return are_same;
}

static enum status open_side(const struct h5diff *run, int side, struct source **source,
                             struct error *error)
{
    const struct hdf5_scope scope = {run->options->objects[side], .like_h5diff = true,
                                     .follows_links = run->options->follows_links,
                                     .plain_reads = run->engine.simd == simd_find("scalar")};
    struct input input;

    TRY(input_open(&input, run->options->files[side], error));

    enum status status = hdf5_open(&input, &scope, source, error);
    input_close(&input);
    return status;
}

static bool points_to(const struct source *source, const struct source *other)
{
    struct stat named;

    if (stat(other->path, &named) != 0)
        return false;
    for (const struct hdf5_file *file = ((const struct hdf5_source *)source)->files.first; file;
         file = file->next)
        if (file->input.opened.st_dev == named.st_dev && file->input.opened.st_ino == named.st_ino)
            return true;
    return false;
}

/* Objects with different names, or files that link to each other, are meant to share values. */
static enum status check_apart(struct h5diff *run, struct source *sources[2], struct error *error)
{
    const struct h5diff_options *options = run->options;

    if (strcmp(options->objects[0], options->objects[1]) != 0 ||
        (options->follows_links &&
         (points_to(sources[0], sources[1]) || points_to(sources[1], sources[0]))))
        return STATUS_OK;
    TRY(sources_check_apart(sources[0], sources[1],
                            &(struct policy){.exclude = options->excluded_paths}, error));
    if (sources[0]->note)
        h5diff_raise(run, 0, sources[0]->note);
    return STATUS_OK;
}

static enum status compare_files(struct h5diff *run, struct source *sources[2], struct error *error)
{
    const struct h5diff_options *options = run->options;
    struct subset subsets[2];
    struct merge merge = {0};

    for (int side = 0; side < 2; side++) {
        const char *root = options->objects[side];

        if (options->level > 2)
            h5diff_print(run, "file%d: %s\n", side + 1, options->files[side]);
        TRY(open_side(run, side, &sources[side], error));

        const struct hdf5_node *node = merge.next[side] =
            ((struct hdf5_source *)sources[side])->nodes;
        if (!node)
            return TROUBLE(error, "Object <%s> could not be found in <%s>", root,
                           options->files[side]);
        merge.root_lengths[side] = root[1] ? strlen(root) : 0;
        if (options->subsets[side])
            TRY(subset_parse(options->subsets[side],
                             node->form ? &node->form->shape : &(struct shape){0}, &subsets[side],
                             error));
    }

    TRY(check_apart(run, sources, error));

    bool are_groups = merge.next[0]->kind == NODE_GROUP && merge.next[1]->kind == NODE_GROUP;
    bool are_same = list_objects(run, merge, are_groups && options->is_verbose) || !are_groups;
    h5diff_raise(run, !are_same, NULL);
    while (advance(&merge))
        if (merge.nodes[0] && merge.nodes[1] && !is_excluded(&options->excluded_paths, merge.name))
            compare_objects(run, &merge,
                            (struct arrays){{sources[0], sources[1]},
                                            .subsets = options->subsets[0] ? subsets : NULL});
    if (!are_same && !options->is_verbose)
        h5diff_print(run,
                     "Files do not have the same set of objects.\nUse -v for a list of objects.\n");
    if (run->has_not_comparable && !options->lists_not_comparable)
        h5diff_print(run,
                     "--------------------------------\nSome objects are not comparable\n"
                     "--------------------------------\nUse -c for a list of objects%s.\n",
                     options->is_verbose ? " without details of differences" : "");
    TRY(sources[0]->ops->finish(sources[0], error));
    return sources[1]->ops->finish(sources[1], error);
}

int h5diff_run(const struct h5diff_options *options, const struct engine *engine)
{
    struct h5diff run = {options, *engine};
    struct source *sources[2] = {NULL, NULL};
    struct error error;

    if (compare_files(&run, sources, &error) != STATUS_OK)
        h5diff_raise(&run, 2, error.message);
    source_close(sources[0]);
    source_close(sources[1]);
    map_clear(&run.targets);
    return run.code;
}
