/* Counts and lists differences as h5diff does: by character, by item, and through references. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compare/model/value.h"
#include "compare/scan/pair.h"
#include "driver/commands/h5diff/h5diff.h"
#include "driver/system/permanent.h"
#include "readers/hdf5/decode.h"

enum {
    MAX_SORTED_ROWS = 1 << 16, /* Leaves are read one by one, and their rows sorted by element. */
    MAX_REFERENCE_DEPTH = 32,
};

struct row {
    uint64_t element, order;
    char *text;
};

struct counting {
    struct h5diff *run;
    const struct arrays *arrays;
    const struct hdf5_leaf *leaf;
    struct pair pair;
    struct judge judge;
    uint64_t index, in_leaf, printed;
    struct row *rows;
    size_t row_count;
};

static int by_element(const void *left, const void *right)
{
    const struct row *first = left, *second = right;

    if (first->element != second->element)
        return first->element < second->element ? -1 : 1;
    return first->order < second->order ? -1 : 1;
}

static void print_rows(struct counting *counting)
{
    const struct h5diff *run = counting->run;
    const struct arrays *arrays = counting->arrays;
    const struct shape *shape = &arrays->nodes[0]->form->shape;
    bool is_relative = run->options->relative > 0;
    char size[SHAPE_TEXT_SIZE];

    if (counting->row_count == 0)
        return;
    shape_format(shape, size);
    if (counting->printed == 0)
        h5diff_print(run,
                     "size:           [%s]           [%s]\n%-15s %-15s %-15s %-15s %s\n%s"
                     "------------------------------------------------------------\n",
                     size, size, "position", arrays->titles[0], arrays->titles[1], "difference",
                     is_relative ? "relative       " : "    ", is_relative ? "------------" : "");
    qsort(counting->rows, counting->row_count, sizeof *counting->rows, by_element);
    for (size_t i = 0; i < counting->row_count; i++) {
        if (counting->printed++ < run->options->most)
            h5diff_print(run, "%s\n", counting->rows[i].text);
        free(counting->rows[i].text);
    }
    counting->row_count = 0;
}

static void add_difference(struct counting *counting, const char *format, ...) PRINTF_LIKE(2);

static void add_difference(struct counting *counting, const char *format, ...)
{
    const struct subset *subset = counting->arrays->subsets;
    const struct shape *shape = counting->pair.shape;
    int rank = counting->arrays->nodes[0]->form->shape.rank;
    uint64_t coordinates[MAX_RANK], element = 0;
    char text[MESSAGE_SIZE] = "";
    va_list arguments;

    if (counting->in_leaf++ >= counting->run->options->most || !counting->run->options->reports)
        return;
    shape_coordinates(shape, counting->index, coordinates);
    for (int axis = 0; axis < rank; axis++) {
        element = element * shape->dims[axis] + coordinates[axis];
        append(text, sizeof text, "%s%" PRIu64 " %s", axis ? "" : "[ ",
               subset ? subset_coordinate(subset, axis, coordinates[axis]) : coordinates[axis],
               axis == rank - 1 ? "]" : "");
    }
    append(text, sizeof text, "%s          ", rank ? "" : "      ");
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text), format, arguments);
    va_end(arguments);
    if (!counting->rows)
        counting->rows = must(calloc(MAX_SORTED_ROWS, sizeof *counting->rows));
    counting->rows[counting->row_count] =
        (struct row){element, counting->row_count, must(strdup(text))};
    if (++counting->row_count == MAX_SORTED_ROWS)
        print_rows(counting);
}

static void count_number(struct counting *counting, const void *golden, const void *actual)
{
    const struct judge *judge = &counting->judge;
    long double first = value_load(judge->golden_type, golden);
    long double second = value_load(judge->actual_type, actual), gap = fabsl(second - first);
    bool is_integer = dtype_is_integer(judge->golden_type);
    char relative[VALUE_TEXT_SIZE] = "";
    struct value_result result;

    judge_value(judge, golden, actual, &result);
    if (!result.wrong)
        return;
    if (counting->run->options->relative > 0)
        append(relative, sizeof relative,
               first == 0   ? " not comparable"
               : is_integer ? " %-14Lf"
                            : " %-14Lg",
               gap / fabsl(first));
    add_difference(counting, is_integer ? "%-15.0Lf %-15.0Lf %-15.0Lf%s" : "%-15Lg %-15Lg %-15Lg%s",
                   first, second, gap, relative);
}

static bool is_dataset(const struct hdf5_node *node)
{
    return node && node->kind == NODE_DATASET;
}

/* Compares the datasets that two references lead to. Returns false if they are not datasets. */
static bool count_targets(struct counting *counting, const char *const paths[2])
{
    static const uint64_t not_datasets = 0;
    struct h5diff *run = counting->run;
    struct arrays targets = {.titles = {counting->arrays->titles[0], counting->arrays->titles[1]}};
    const struct input *files[] = {&counting->arrays->nodes[0]->place.file->input,
                                   &counting->arrays->nodes[1]->place.file->input};
    char *key;
    int size = asprintf(&key, "%s%c%s%c%s%c%s", files[0]->path, 0, paths[0], 0, files[1]->path, 0,
                        paths[1]);
    const void **known = must(size < 0 ? NULL : map_slot(&run->targets, key, (size_t)size));
    struct error error;

    free(key);
    if (!*known) {
        uint64_t *count = permanent_alloc(sizeof *count); /* 0 for now, which ends any cycle. */

        *known = count;
        for (int side = 0; side < 2; side++) {
            struct input file = input_slice(files[side], 0, files[side]->size);

            if (hdf5_open(&file, &(struct hdf5_scope){paths[side], true}, &targets.sources[side],
                          &error) == STATUS_OK)
                targets.nodes[side] = ((struct hdf5_source *)targets.sources[side])->nodes;
            else
                h5diff_raise(run, 2, error.message);
        }
        if (++run->reference_depth > MAX_REFERENCE_DEPTH)
            h5diff_raise(run, 2, "references lead through more datasets than the limit of 32");
        else if (is_dataset(targets.nodes[0]) && is_dataset(targets.nodes[1]))
            *count = h5diff_arrays(run, &targets);
        else
            *known = &not_datasets;
        run->reference_depth--;
        source_close(targets.sources[0]);
        source_close(targets.sources[1]);
    }
    counting->in_leaf += *(const uint64_t *)*known;
    return *known != &not_datasets;
}

static size_t count_parts(const char *selection)
{
    size_t count = 0;

    for (; *selection; selection++)
        count += *selection == ' ';
    return count;
}

static void count_reference(struct counting *counting, const struct bytes *golden,
                            const struct bytes *actual)
{
    const struct hdf5_reference *first = hdf5_reference_of(golden),
                                *second = hdf5_reference_of(actual);
    const char *paths[] = {first->path, second->path}, *left = first->selection,
               *right = second->selection;
    bool is_lenient = counting->run->options->allows_not_comparable,
         has_paths = paths[0] && paths[1];
    bool is_same_target = has_paths && strcmp(paths[0], paths[1]) == 0;

    if (has_paths && count_parts(left) == count_parts(right) &&
        ((*left && is_same_target) || count_targets(counting, paths))) {
        while (*left) {
            int lengths[] = {1 + (int)strcspn(left + 1, " "), 1 + (int)strcspn(right + 1, " ")};

            if (lengths[0] != lengths[1] || strncmp(left, right, (size_t)lengths[0]) != 0)
                add_difference(counting, "%-16.*s %-16.*s", lengths[0], left, lengths[1], right);
            left += lengths[0];
            right += lengths[1];
        }
    } else if (is_lenient && has_paths) {
        h5diff_not_comparable(counting->run, "references to groups, or to unlike regions");
    } else if (!bytes_equal(golden, actual)) {
        add_difference(counting, "%-16s %-16s", first->text, second->text);
    }
}

/* Unequal lengths count once, but characters that stand against padding count one by one. */
static void count_tail(struct counting *counting, const struct bytes *golden,
                       const struct bytes *actual)
{
    const struct hdf5_type *type = counting->leaf->type;
    const char *first = golden->data, *second = actual->data;
    size_t longest = max_u64(golden->size, actual->size);

    if (type->class == HDF5_STRING && !type->is_indirect && type->padding != H5T_STR_NULLTERM)
        for (size_t at = min_u64(golden->size, actual->size); at < longest; at++)
            add_difference(counting, "  %c            %c", at < golden->size ? first[at] : ' ',
                           at < actual->size ? second[at] : ' ');
    else if (golden->size != actual->size)
        add_difference(counting, "length %-8zu length %-8zu", golden->size, actual->size);
}

static void count_bytes(struct counting *counting, const struct bytes *golden,
                        const struct bytes *actual)
{
    enum hdf5_class class = counting->leaf->type->class;
    const unsigned char *first = golden->data, *second = actual->data;

    if (class == HDF5_REFERENCE) {
        count_reference(counting, golden, actual);
    } else if (class == HDF5_STRING || class == HDF5_OPAQUE) {
        for (size_t at = 0; at < min_u64(golden->size, actual->size); at++)
            if (first[at] != second[at])
                add_difference(counting,
                               class == HDF5_STRING ? "  %c            %c" : "%-15d %-15d %-15d",
                               first[at], second[at], abs(first[at] - second[at]));
        count_tail(counting, golden, actual);
    } else if (!bytes_equal(golden, actual)) {
        add_difference(counting, "%-16.*s %-17.*s", (int)golden->size, first, (int)actual->size,
                       second);
    }
}

static bool count_value(void *context, uint64_t index, const void *golden, const void *actual)
{
    struct counting *counting = context;
    const struct judge *judge = &counting->judge;
    struct sequence first = {golden, 1}, second = {actual, 1};

    if (counting->pair.golden.field->type == DTYPE_SEQUENCE) {
        first = *(const struct sequence *)golden;
        second = *(const struct sequence *)actual;
    }
    counting->index = index;
    for (size_t at = 0; at < min_u64(first.count, second.count); at++) {
        const void *expected = dtype_at(judge->golden_type, first.items, at);
        const void *found = dtype_at(judge->actual_type, second.items, at);

        if (judge->golden_type == DTYPE_BYTES)
            count_bytes(counting, expected, found);
        else
            count_number(counting, expected, found);
    }
    if (first.count != second.count || !bytes_equal(&first.outline, &second.outline))
        add_difference(counting, "length %-8zu length %-8zu", first.count, second.count);
    return counting->in_leaf < counting->run->options->most;
}

/* References that read alike may still lead to different values. */
static bool count_every_value(void *context, const struct batch *batch)
{
    enum dtype type = ((struct counting *)context)->pair.golden.field->type;

    for (size_t at = 0; at < batch->count; at++)
        if (!count_value(context, batch_index(batch, at), dtype_at(type, batch->golden, at),
                         dtype_at(type, batch->actual, at)))
            return false;
    return true;
}

static struct rule rule_for(const struct h5diff_options *options, enum dtype golden,
                            enum dtype actual)
{
    struct rule rule = {.tolerance = {.abs = options->delta, .rel = options->relative}};
    bool is_exact = !options->has_delta && !options->uses_epsilon && options->relative == 0;

    if (options->uses_epsilon && dtype_is_float(golden)) /* A gap of exactly epsilon fails. */
        rule.tolerance.abs =
            nextafter(golden < DTYPE_F64 && actual < DTYPE_F64 ? FLT_EPSILON : DBL_EPSILON, 0);
    rule.strict.signed_zeros = is_exact;
    rule.strict.nan_payloads = is_exact && options->compares_nan_bits;
    return rule;
}

/* Where only one side holds a number that is too wide for the core, the two cannot be equal. */
static bool are_unlike(const struct field *golden, const struct field *actual)
{
    bool is_bytes = field_leaf_type(golden) == DTYPE_BYTES;

    return is_bytes != (field_leaf_type(actual) == DTYPE_BYTES) ||
           (is_bytes && strcmp(golden->kind, actual->kind) != 0);
}

/* Leaves the pair's shape NULL if its values cannot be compared. */
static enum status pair_leaves(const struct h5diff *run, const struct arrays *arrays,
                               const size_t leaves[2], struct subset_view subsets[2],
                               struct pair *pair, struct error *error)
{
    struct view views[2];

    for (int side = 0; side < 2; side++) {
        struct source *source = arrays->sources[side];

        views[side] =
            (struct view){source, &source->fields[arrays->nodes[side]->first_field + leaves[side]]};
        if (subsets)
            views[side] = subset_view(views[side], &arrays->subsets[side], &subsets[side]);
    }

    const struct field *golden = views[0].field, *actual = views[1].field;
    if (!shape_equal(&golden->shape, &actual->shape))
        return TROUBLE(error, "the two subsets have different shapes");
    *pair = (struct pair){views[0], views[1], are_unlike(golden, actual) ? NULL : &golden->shape,
                          rule_for(run->options, field_leaf_type(golden), field_leaf_type(actual))};
    return STATUS_OK;
}

static enum status count_leaf(struct counting *counting, const struct tally *tally,
                              struct error *error)
{
    const struct h5diff *run = counting->run;
    const struct pair *pair = &counting->pair;

    counting->in_leaf = !pair->shape;
    if (!pair->shape)
        return STATUS_OK;
    pair_judge_at(pair, 0, &counting->judge);
    if (counting->leaf->type->class == HDF5_REFERENCE) {
        struct scan scan = pair_scan(pair, count_every_value, counting);

        scan.in_order = true;
        return scan_run(&scan, &run->engine, error);
    }
    if (tally->mismatches && (run->options->reports || !dtype_is_number(pair->golden.field->type)))
        return pair_each_mismatch(pair, &run->engine, count_value, counting, error);
    counting->in_leaf = tally->mismatches;
    return STATUS_OK;
}

enum status h5diff_values(struct h5diff *run, const struct arrays *arrays, const size_t *partners,
                          uint64_t *count, struct error *error)
{
    const struct hdf5_form *form = arrays->nodes[0]->form;
    struct counting counting = {run, arrays, form->leaves};
    struct pair *pairs = must(calloc(form->leaf_count, sizeof *pairs));
    struct tally *tallies = must(calloc(form->leaf_count, sizeof *tallies));
    struct subset_view *subsets =
        arrays->subsets ? must(calloc(2 * form->leaf_count, sizeof *subsets)) : NULL;
    enum status status = STATUS_OK;

    for (size_t i = 0; status == STATUS_OK && i < form->leaf_count; i++)
        status = pair_leaves(run, arrays, (size_t[]){i, partners[i]},
                             subsets ? &subsets[2 * i] : NULL, &pairs[i], error);
    if (status == STATUS_OK)
        status = pairs_tally(pairs, form->leaf_count, &run->engine, tallies, error);
    for (size_t i = 0; status == STATUS_OK && i < form->leaf_count; i++) {
        counting.pair = pairs[i];
        status = count_leaf(&counting, &tallies[i], error);
        counting.leaf = counting.leaf->next;
        *count = min_u64(*count + counting.in_leaf, run->options->most);
    }
    print_rows(&counting);
    free(counting.rows);
    free(subsets);
    free(tallies);
    free(pairs);
    return status;
}
