#include "compare/match.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct candidate {
    const char *name;
    const struct field *field;
};

/* The output's fields, sorted by name. */
struct lookup {
    const struct candidate *candidates;
    size_t count;
    int (*order)(const void *, const void *);
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct candidate *)left)->name, ((const struct candidate *)right)->name);
}

static int by_unescaped_name(const void *left, const void *right)
{
    return name_compare_unescaped(((const struct candidate *)left)->name,
                                  ((const struct candidate *)right)->name);
}

static const struct field *look_up(const struct lookup *lookup, const char *name)
{
    const struct candidate key = {.name = name_plain(name)};
    const struct candidate *found =
        bsearch(&key, lookup->candidates, lookup->count, sizeof key, lookup->order);

    return found ? found->field : NULL;
}

/* Members and attributes follow the nearest owner that is renamed, if they can. */
static const struct field *find_counterpart(const struct lookup *lookup,
                                            const struct policy *policy, const char *name)
{
    const char *owner = NULL, *rest = NULL;
    char *renamed;

    for (size_t i = 0; i < policy->renaming_count; i++) {
        const char *own = name_within(policy->renamings[i].golden, name);

        if (own && (!rest || own > rest)) {
            owner = policy->renamings[i].actual;
            rest = own;
        }
    }
    if (!owner)
        return look_up(lookup, name);
    if (asprintf(&renamed, "%s%s", owner, rest) < 0)
        return NULL;

    const struct field *found = look_up(lookup, renamed);
    free(renamed);
    return found || !rest[0] ? found : look_up(lookup, name);
}

static bool same_format(const struct source *golden, const struct source *actual)
{
    return strcmp(golden->reader, actual->reader) == 0 &&
           strcmp(golden->layout ? golden->layout : "", actual->layout ? actual->layout : "") == 0;
}

static const struct field *either(const struct match *match)
{
    return match->golden ? match->golden : match->actual;
}

/*
 * Groups and counts belong to a format; a count is still judged, as part of a shape. A derived
 * field is judged only while all that it repeats is.
 */
static void drop_details(struct matches *matches, const struct policy *policy, bool are_alike)
{
    size_t kept = 0;

    for (size_t i = 0; i < matches->count; i++) {
        const struct match *match = &matches->items[i];
        const struct field *field = either(match);
        bool is_paired = match->golden && match->actual;

        if (field->is_derived
                ? is_paired && !policy->include.count && !policy->exclude.count
                : is_paired || are_alike || !(field->is_container || field->is_dimension))
            matches->items[kept++] = *match;
    }
    matches->count = kept;
}

static bool is_stray(const struct match *match)
{
    return !(match->golden && match->actual) && either(match)->type == DTYPE_BYTES &&
           either(match)->flat;
}

/* Two files of one array each need not agree on its name. Stray words still fail, by themselves. */
static void join_lone_fields(struct matches *matches)
{
    struct match *lone[2] = {NULL, NULL};
    size_t count = 0;

    for (size_t i = 0; i < matches->count; i++)
        if (!matches->items[i].excluded && !is_stray(&matches->items[i]) && count++ < 2)
            lone[count - 1] = &matches->items[i];
    if (count != 2 || lone[0]->actual || lone[1]->golden)
        return;
    lone[0]->actual = lone[1]->actual;
    matches->count--;
    memmove(lone[1], lone[1] + 1,
            (size_t)(matches->items + matches->count - lone[1]) * sizeof **lone);
}

static void match_by_name(const struct source *golden, const struct source *actual,
                          const struct policy *policy, struct candidate *candidates, bool *taken,
                          struct matches *matches)
{
    struct lookup lookup = {candidates, actual->field_count,
                            same_format(golden, actual) ? by_name : by_unescaped_name};
    bool tries_stems = !same_format(golden, actual);

    for (size_t i = 0; i < actual->field_count; i++) {
        const struct field *field = &actual->fields[i];

        candidates[i] = (struct candidate){name_plain(field->name), field};
        if (tries_stems && field->stem && strcmp(field->stem, field->name) != 0)
            candidates[lookup.count++] = (struct candidate){field->stem, field};
    }
    qsort(candidates, lookup.count, sizeof *candidates, lookup.order);

    for (size_t i = 0; i < golden->field_count; i++) {
        const struct field *field = &golden->fields[i];
        const struct field *found = find_counterpart(&lookup, policy, field->name);

        /* "x.npy" and "x.bin" cannot both stand for one array. */
        if (!found && tries_stems && field->stem) {
            found = look_up(&lookup, field->stem);
            found = found && !taken[found - actual->fields] ? found : NULL;
        }
        if (found)
            taken[found - actual->fields] = true;
        matches->items[matches->count++] =
            (struct match){field, found, !policy_selects(policy, field->name)};
    }
    for (size_t i = 0; i < actual->field_count; i++)
        if (!taken[i])
            matches->items[matches->count++] = (struct match){
                NULL, &actual->fields[i], !policy_selects(policy, actual->fields[i].name)};
}

/* An `include` of the golden's name for the one array should not shut out a nameless output. */
static void keep_nameless(const struct source *source, const struct policy *policy,
                          struct matches *matches)
{
    struct policy without_includes = {.exclude = policy->exclude};

    for (size_t i = 0; source->field_count == 1 && i < matches->count; i++)
        if (either(&matches->items[i]) == source->fields)
            matches->items[i].excluded = !policy_selects(&without_includes, source->fields->name);
}

enum status match_fields(const struct source *golden, const struct source *actual,
                         const struct policy *policy, struct matches *matches, struct error *error)
{
    struct candidate *candidates = calloc(2 * actual->field_count + 1, sizeof *candidates);
    bool *taken = calloc(actual->field_count + 1, sizeof *taken);

    matches->count = 0;
    matches->items = calloc(golden->field_count + actual->field_count + 1, sizeof *matches->items);

    bool allocated = candidates && taken && matches->items;
    if (allocated)
        match_by_name(golden, actual, policy, candidates, taken, matches);
    free(candidates);
    free(taken);
    if (!allocated)
        return NO_MEMORY(error);

    drop_details(matches, policy, same_format(golden, actual));
    if (!same_format(golden, actual)) {
        keep_nameless(golden, policy, matches);
        keep_nameless(actual, policy, matches);
        if (policy->renaming_count == 0)
            join_lone_fields(matches);
    }
    return STATUS_OK;
}

static const char *class_name(const struct field *field)
{
    enum dtype type = field_leaf_type(field);

    if (type == DTYPE_BYTES)
        return field->kind;
    return dtype_is_integer(type) ? "integer" : type == DTYPE_DECIMAL ? "number" : "float";
}

static bool same_class(const struct field *golden, const struct field *actual)
{
    if ((golden->type == DTYPE_SEQUENCE) != (actual->type == DTYPE_SEQUENCE))
        return false;
    if (golden->type == DTYPE_DECIMAL || actual->type == DTYPE_DECIMAL)
        return dtype_is_number(golden->type) && dtype_is_number(actual->type);
    if (golden->is_complex != actual->is_complex && !(golden->is_complex ? actual : golden)->flat)
        return false;
    return strcmp(class_name(golden), class_name(actual)) == 0;
}

static const char *class_prefix(const struct field *field)
{
    return field->type == DTYPE_SEQUENCE ? "sequence of " : field->is_complex ? "complex " : "";
}

/* The user's shape counts elements, so complex ones need another axis. NULL if it does not fit. */
static const struct shape *given_shape(const struct match *match, const struct shape *given,
                                       struct shape_room *room)
{
    bool is_complex = match->golden->is_complex || match->actual->is_complex;

    if (!given->rank || given->rank + is_complex > MAX_RANK || !match->golden->flat ||
        !match->actual->flat)
        return NULL;
    memcpy(room->dims, given->dims, (size_t)given->rank * sizeof *room->dims);
    if (is_complex)
        room->dims[given->rank] = 2;
    return shape_init(&room->shape, given->rank + is_complex, room->dims) &&
                   room->shape.count == match->golden->shape.count
               ? &room->shape
               : NULL;
}

const struct shape *match_shape(const struct match *match, const struct policy *policy,
                                struct shape_room *room, char reason[MESSAGE_SIZE])
{
    const struct field *golden = match->golden, *actual = match->actual;
    const char *name = either(match)->name;

    if (!golden || !actual) {
        snprintf(reason, MESSAGE_SIZE, "\"%s\" is %s", name,
                 golden ? "in the golden but missing from the output"
                        : "in the output but not in the golden");
    } else if (!same_class(golden, actual)) {
        snprintf(reason, MESSAGE_SIZE, "\"%s\" has type class %s%s, but the golden's is %s%s", name,
                 class_prefix(actual), class_name(actual), class_prefix(golden),
                 class_name(golden));
    } else if (golden->flat || actual->flat) {
        const struct shape *given = given_shape(match, &policy->shape, room);
        uint64_t count = golden->shape.count;

        if (count == actual->shape.count && given)
            return given;
        if (count == actual->shape.count)
            return golden->flat && (!actual->flat || actual->is_complex > golden->is_complex)
                       ? &actual->shape
                       : &golden->shape;
        snprintf(reason, MESSAGE_SIZE,
                 "\"%s\" is too %s: it has %" PRIu64 " value%s, but the golden has %" PRIu64, name,
                 actual->shape.count < count ? "short" : "long", actual->shape.count,
                 PLURAL(actual->shape.count), count);
    } else {
        char expected[SHAPE_TEXT_SIZE], found[SHAPE_TEXT_SIZE];

        if (shape_equal(&golden->shape, &actual->shape))
            return &golden->shape;
        shape_format(&golden->shape, expected);
        shape_format(&actual->shape, found);
        snprintf(reason, MESSAGE_SIZE, "\"%s\" has shape %s, but the golden's is %s", name, found,
                 expected);
    }
    return NULL;
}

enum status matches_check_shape(const struct matches *matches, const struct policy *policy,
                                struct error *error)
{
    char given[SHAPE_TEXT_SIZE], own[SHAPE_TEXT_SIZE], reason[MESSAGE_SIZE];
    const char *name = NULL;

    for (size_t i = 0; policy->shape.rank && i < matches->count; i++) {
        const struct match *match = &matches->items[i];
        struct shape_room room = {0};
        const struct shape *shape = match_shape(match, policy, &room, reason);

        if (!shape || match->excluded)
            continue;

        bool is_complex = match->golden->is_complex || match->actual->is_complex;
        struct shape elements = {shape->rank - is_complex, shape->dims, shape->count >> is_complex};
        if (shape_equal(&elements, &policy->shape))
            return STATUS_OK;
        if (elements.count == policy->shape.count) {
            name = match->golden->name;
            shape_format(&elements, own);
        }
    }
    if (!name)
        return STATUS_OK;
    shape_format(&policy->shape, given);
    return TROUBLE(error, "the shape %s cannot apply: \"%s\" is stored with the shape %s", given,
                   name, own);
}
