#include "readers/capture/regions.h"

#include <stdio.h>
#include <stdlib.h>

#include "readers/capture/element.h"

enum {
    TYPE_NAME_SIZE = 256
};

/* What a kernel does with one of its pointers. */
struct use {
    const char *name;
    const struct element *element;
    bool may_write;
};

static bool is_qualifier(const char *word)
{
    static const char *const qualifiers[] = {"const",    "volatile", "restrict",
                                             "__global", "global",   "__constant"};

    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if (strcmp(word, qualifiers[i]) == 0)
            return true;
    return false;
}

/* Gives "float" for "float const*". False unless the type is a pointer to something else. */
static bool find_pointee(const char *type, char name[TYPE_NAME_SIZE], bool *is_const)
{
    const char *star = strchr(type, '*');
    char words[TYPE_NAME_SIZE], *rest;

    if (!star || strchr(star + 1, '*') || strpbrk(type, "<(") || star - type >= TYPE_NAME_SIZE)
        return false;
    snprintf(words, sizeof words, "%.*s", (int)(star - type), type);
    name[0] = '\0';
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        *is_const |= strcmp(word, "const") == 0;
        if (!is_qualifier(word))
            append(name, TYPE_NAME_SIZE, "%s%s", name[0] ? " " : "", word);
    }
    return true;
}

static bool declared_element(const struct kernel *kernel, const char *type, struct element *element,
                             bool *is_const)
{
    char name[TYPE_NAME_SIZE];

    if (!find_pointee(type, name, is_const))
        return false;
    if (kernel->code.text && kernel->code.language == CAPTURE_OPENCL_C)
        return opencl_type(kernel->code.text, name, element);
    return element_of_builtin(name, kernel->code.language, element);
}

/* Leaves `*element` as it is unless the kernel stores one type there. Integers may be anything. */
static enum status stored_element(struct regions *regions, const struct kernel *kernel,
                                  const char *origin, struct element *element, bool *may_write,
                                  struct error *error)
{
    enum dtype type;

    if (!kernel->code.text || kernel->code.language != CAPTURE_PTX)
        return STATUS_OK;

    const void **ptx = map_slot(&regions->kernels, &kernel, sizeof kernel);
    if (ptx && !*ptx)
        *ptx = ptx_read(kernel->code.text, kernel->symbol, regions->arena);
    if (!ptx || !*ptx || !origin)
        return NO_MEMORY(error);

    enum stores stores = ptx_stores(*ptx, origin, &type);
    *may_write &= stores != STORES_NOTHING;
    if (stores == STORES_ONE_TYPE && element->is_unknown) {
        *element = element_of(type);
        element->is_unknown = !dtype_is_float(type);
    }
    return STATUS_OK;
}

static enum status describe_use(struct regions *regions, const struct kernel *kernel,
                                const struct capture_pointer *pointer, struct use *use,
                                struct error *error)
{
    const struct argument *argument = &kernel->arguments[pointer->argument];
    char position[16] = "";
    struct element element;
    bool is_const = false;

    if (pointer->position)
        snprintf(position, sizeof position, "+%d", pointer->position);
    if (!declared_element(kernel, argument->type, &element, &is_const))
        element = unknown_bytes;
    use->may_write = !is_const;
    TRY(stored_element(
        regions, kernel,
        arena_printf(regions->arena, "%s_param_%d%s", kernel->symbol, pointer->argument, position),
        &element, &use->may_write, error));
    use->element = arena_copy(regions->arena, &element, sizeof element);
    use->name = argument->name[0]
                    ? argument->name
                    : arena_printf(regions->arena, "arg%d%s", pointer->argument, position);
    return use->element && use->name ? STATUS_OK : NO_MEMORY(error);
}

static enum status find_use(struct regions *regions, const struct step *launch,
                            const struct capture_pointer *pointer, const struct use **found,
                            struct error *error)
{
    const uint32_t key[] = {launch->number, pointer->argument, pointer->position};
    const void **slot = map_slot(&regions->pointers, key, sizeof key);

    if (slot && !*slot) {
        struct use *use = arena_alloc(regions->arena, sizeof *use);

        if (use)
            TRY(describe_use(regions, kernel_of(regions->recording, launch), pointer, use, error));
        *slot = use;
    }
    *found = slot ? *slot : NULL;
    return *found ? STATUS_OK : NO_MEMORY(error);
}

static bool continues(const struct region *region, uint64_t offset, const struct element *element)
{
    return element_equal(region->element, element) && (offset - region->start) % element->size == 0;
}

/* The region for a pointer, which is new unless one of its type leads up to it. */
static struct region *claim(struct region_list *list, uint64_t offset, const struct use *use)
{
    size_t next = 0;

    while (next < list->count && list->items[next].start <= offset)
        next++;

    struct region *before = next ? &list->items[next - 1] : NULL;
    if (before && (continues(before, offset, use->element) ||
                   (!use->may_write && (before->start == offset || use->element->is_unknown))))
        return before;
    if (before && before->start == offset) {
        before->element = use->element;
        return before;
    }

    struct region added = {offset, use->element};
    if (next < list->count &&
        continues(&added, list->items[next].start, list->items[next].element)) {
        list->items[next].start = offset;
        return &list->items[next];
    }
    if (list->count == MAX_REGIONS) /* It is scratch memory, and its past says nothing. */
        next = list->count = 0;
    if (!LIST_ADD(*list, added))
        return NULL;
    memmove(&list->items[next + 1], &list->items[next], (list->count - 1 - next) * sizeof added);
    list->items[next] = added;
    return &list->items[next];
}

static enum status take_in_launch(struct regions *regions, const struct step *launch,
                                  struct error *error)
{
    for (size_t i = 0; i < launch->pointer_count; i++) {
        const struct capture_pointer *pointer = &launch->pointers[i];
        const struct use *use;

        TRY(find_use(regions, launch, pointer, &use, error));

        struct region *region = claim(&regions->lists[pointer->buffer - 1], pointer->offset, use);
        if (!region)
            return NO_MEMORY(error);
        if (!region->given.kernel || (use->may_write && region->given_at != launch->launch)) {
            region->given = (struct label){kernel_of(regions->recording, launch)->name, use->name};
            region->given_at = use->may_write ? launch->launch : 0;
        }
    }
    return STATUS_OK;
}

static enum status make_lists(struct regions *regions, struct error *error)
{
    if (!regions->lists)
        regions->lists = calloc(regions->recording->buffers.count + 1, sizeof *regions->lists);
    return regions->lists ? STATUS_OK : NO_MEMORY(error);
}

enum status regions_step(struct regions *regions, const struct step *step, struct error *error)
{
    TRY(make_lists(regions, error));
    if (step->kind == RECORD_LAUNCH)
        return take_in_launch(regions, step, error);
    if (step->kind != RECORD_COPY)
        return STATUS_OK;

    /* A buffer that no kernel is given may still get a copy of one's results. */
    struct region_list *to = &regions->lists[step->number - 1];
    const struct region_list *from = &regions->lists[step->extra - 1];
    if (to->count == 0 && from->count == 1) {
        struct region region = from->items[0];

        region.start = 0;
        if (!LIST_ADD(*to, region))
            return NO_MEMORY(error);
    }
    return STATUS_OK;
}

enum status regions_of(struct regions *regions, uint32_t buffer, const struct step *launch,
                       struct region_list **list, struct error *error)
{
    TRY(make_lists(regions, error));
    *list = &regions->lists[buffer - 1];
    if ((*list)->count == 0 && !LIST_ADD(**list, (struct region){0, &unknown_bytes}))
        return NO_MEMORY(error);

    /* The kernel reached it through a stored pointer, or it is a variable. */
    struct region *first = (*list)->items;
    if (launch && first->element == &unknown_bytes) {
        struct element element = unknown_bytes;
        bool may_write = true;

        TRY(stored_element(regions, kernel_of(regions->recording, launch),
                           buffer_numbered(regions->recording, buffer)->name, &element, &may_write,
                           error));
        if (element.size > 1 &&
            !(first->element = arena_copy(regions->arena, &element, sizeof element)))
            return NO_MEMORY(error);
    }
    return STATUS_OK;
}

void regions_clear(struct regions *regions)
{
    for (size_t i = 0; regions->lists && i < regions->recording->buffers.count; i++)
        free(regions->lists[i].items);
    free(regions->lists);
    map_clear(&regions->pointers);
    map_clear(&regions->kernels);
}
