/* Decides whether two datasets or attributes can be compared, and which leaves go together. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "driver/commands/h5diff/h5diff.h"
#include "driver/system/permanent.h"

struct fitting {
    const char *names[2];
    bool is_lenient, is_dataset;
    bool is_difference; /* h5diff does not skip such a pair, so no option excuses it. */
    size_t *partners, leaf_count;
    char why[MESSAGE_SIZE];
};

#define MISFIT(fitting, ...) (append((fitting)->why, MESSAGE_SIZE, __VA_ARGS__), false)

static size_t count_leaves(const struct hdf5_type *type)
{
    size_t count = 0;

    if (type->class != HDF5_COMPOUND)
        return type->base ? count_leaves(type->base) : 1;
    for (size_t i = 0; i < type->member_count; i++)
        count += count_leaves(type->members[i].type);
    return count;
}

static bool fit_types(struct fitting *fitting, const struct hdf5_type *golden,
                      const struct hdf5_type *actual, size_t first_leaf);

static bool fit_members(struct fitting *fitting, const struct hdf5_type *golden,
                        const struct hdf5_type *actual, size_t first_leaf)
{
    if (golden->member_count != actual->member_count)
        return MISFIT(fitting, "<%s> has %zu members <%s> has %zu members ", fitting->names[0],
                      golden->member_count, fitting->names[1], actual->member_count);
    for (size_t i = 0; i < golden->member_count; i++) {
        const char *name = golden->members[i].name;
        size_t at = 0, leaf = first_leaf;

        while (at < actual->member_count &&
               (fitting->is_lenient ? at < i : strcmp(name, actual->members[at].name) != 0))
            leaf += count_leaves(actual->members[at++].type);
        if (at == actual->member_count)
            return MISFIT(fitting, "<%s> has a member \"%s\" and <%s> has not", fitting->names[0],
                          name, fitting->names[1]);
        if (!fit_types(fitting, golden->members[i].type, actual->members[at].type, leaf))
            return false;
    }
    return true;
}

/* `first_leaf` is the number of the first of `actual`'s leaves. */
static bool fit_types(struct fitting *fitting, const struct hdf5_type *golden,
                      const struct hdf5_type *actual, size_t first_leaf)
{
    static const char *const classes[HDF5_CLASS_COUNT] = {
        "INTEGER",  "FLOAT",     "TIME", "STRING", "BITFIELD", "OPAQUE",
        "COMPOUND", "REFERENCE", "ENUM", "VLEN",   "ARRAY",    "COMPLEX"};
    const char *const *names = fitting->names;

    if (golden->class != actual->class)
        return MISFIT(fitting, "<%s> is of class H5T_%s and <%s> is of class H5T_%s", names[0],
                      classes[golden->class], names[1], classes[actual->class]);
    if (golden->class == HDF5_COMPOUND)
        return fit_members(fitting, golden, actual, first_leaf);
    fitting->is_difference = !shape_equal(&golden->shape, &actual->shape);
    if (fitting->is_difference)
        return MISFIT(fitting, "<%s> and <%s> hold arrays of different shapes", names[0], names[1]);
    if (golden->class >= HDF5_VLEN)
        return fit_types(fitting, golden->base, actual->base, first_leaf);
    if (fitting->is_lenient && golden->class == HDF5_STRING &&
        golden->is_indirect != actual->is_indirect)
        return MISFIT(fitting, "<%s> or <%s> is of mixed string type", names[0], names[1]);
    fitting->partners[fitting->leaf_count++] = first_leaf;
    return true;
}

static void append_space(char *why, const char *name, const struct hdf5_form *form)
{
    char dims[SHAPE_TEXT_SIZE], max_dims[SHAPE_TEXT_SIZE];

    shape_format(&form->shape, dims);
    shape_format(&(struct shape){form->shape.rank, form->max_dims, form->shape.count}, max_dims);
    append(why, MESSAGE_SIZE, "%s<%s> has rank %d, dimensions [%s], max dimensions [%s]",
           why[0] ? "\nand " : "", name, form->shape.rank, dims, max_dims);
}

static bool fit(struct fitting *fitting, const struct hdf5_form *golden,
                const struct hdf5_form *actual, bool has_subsets)
{
    const char *const *names = fitting->names;
    bool skips = fitting->is_lenient && fitting->is_dataset;

    if (skips && (golden->is_unwritten || actual->is_unwritten || !golden->shape.count ||
                  !actual->shape.count))
        return MISFIT(fitting, "<%s> or <%s> is an empty dataset", names[0], names[1]);
    if (!fit_types(fitting, golden->type, actual->type, 0))
        return false;
    if (skips && golden->type->number.is_signed != actual->type->number.is_signed)
        return MISFIT(fitting, "<%s> has sign H5T_SGN_%s and <%s> has sign H5T_SGN_%s", names[0],
                      golden->type->number.is_signed ? "2" : "NONE", names[1],
                      actual->type->number.is_signed ? "2" : "NONE");
    if ((has_subsets && !skips) || shape_equal(&golden->shape, &actual->shape))
        return true;
    append_space(fitting->why, names[0], golden);
    append_space(fitting->why, names[1], actual);
    return false;
}

static void warn_of_storage(const struct h5diff *run, const struct arrays *arrays)
{
    char types[2][32] = {"", ""};

    for (int side = 0; side < 2; side++) {
        const struct hdf5_type *type = arrays->nodes[side]->form->type;

        if (type->class > HDF5_FLOAT || type->class != arrays->nodes[0]->form->type->class)
            return;
        append(types[side], sizeof types[side], "H5T_%s%zu%cE",
               type->class == HDF5_FLOAT ? "IEEE_F"
               : type->number.is_signed  ? "STD_I"
                                         : "STD_U",
               8 * type->size, type->number.big_endian ? 'B' : 'L');
    }
    if (strcmp(types[0], types[1]) != 0)
        h5diff_print(run,
                     "Warning: different storage datatype\n<%s> has file datatype %s\n"
                     "<%s> has file datatype %s\n",
                     arrays->nodes[0]->name, types[0], arrays->nodes[1]->name, types[1]);
}

uint64_t h5diff_arrays(struct h5diff *run, const struct arrays *arrays)
{
    const struct hdf5_node *golden = arrays->nodes[0], *actual = arrays->nodes[1];
    struct fitting fitting = {{golden->name, actual->name},
                              run->options->allows_not_comparable,
                              golden->kind == NODE_DATASET};
    struct error error;
    uint64_t count = 0;

    for (int side = 0; side < 2; side++) {
        const char *flaw = arrays->nodes[side]->flaw;

        if (flaw)
            h5diff_raise(run, arrays->nodes[side]->form ? 1 : 2, flaw);
    }
    if (!golden->form || !actual->form)
        return 0;
    if (run->options->is_verbose && fitting.is_dataset)
        warn_of_storage(run, arrays);
    fitting.partners = must(calloc(golden->form->leaf_count, sizeof *fitting.partners));
    if (!fit(&fitting, golden->form, actual->form, arrays->subsets))
        h5diff_not_comparable(run, fitting.why);
    else if (h5diff_values(run, arrays, fitting.partners, &count, &error) != STATUS_OK)
        h5diff_raise(run, 2, error.message);
    free(fitting.partners);
    h5diff_raise(run, count > 0 || fitting.is_difference, NULL);
    return count;
}
