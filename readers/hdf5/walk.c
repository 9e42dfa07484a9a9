/* Visits every object and attribute, depth first and by name, and makes each a node. */
#include "readers/hdf5/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "readers/hdf5/links.h"

enum {
    MAX_GROUP_DEPTH = 1000,
    MAX_FIELDS = 10 * 1000 * 1000,
    /* Groups with two names can double the paths at every level. After this many fields under
     * second names, such a group is listed as a link to its first name. */
    MAX_REPEATED_FIELDS = 20 * 1000,
};

/* The way by which an object was reached. */
struct walk_path {
    const char *path;
    const char *name; /* The path as it begins the names of fields; "" for the root. */
    struct hdf5_place place;
    const struct hdf5_use *uses;
    const struct walk_path *parent;
    int depth;
    bool is_repeat; /* It lies in a group that was listed before. */
    /* For h5diff: the text of the link that led here, or NULL; and the last such link's number. */
    const char *followed_link;
    uint64_t link_number;
};

struct walk {
    struct source *source;
    const struct hdf5_scope *scope;
    struct hdf5_forms forms;
    struct map first_paths;
    struct hdf5_headers headers;
    struct hdf5_node **end;
    struct hdf5_file *last_linked; /* Kept open, as the next link likely leads there too. */
    size_t field_count, repeated_fields;
    bool is_netcdf;
    bool has_values; /* A dataset that holds some was seen. */
    uint64_t link_number;
    struct error *error;
};

static enum status visit_link(struct walk *walk, struct walk_path here,
                              const struct hdf5_link *link, struct arena *scratch);

static enum status damaged(struct walk *walk, const struct walk_path *here)
{
    return BAD_DATA(walk->error, "%s: \"%s\" is damaged, or needs a newer HDF5 library",
                    walk->source->path, here->path);
}

/* `status` is that of describing the node: BAD_DATA becomes its flaw. */
static enum status add_node(struct walk *walk, const struct walk_path *here, struct hdf5_node draft,
                            const char *field_name, enum status status)
{
    struct source *source = walk->source;
    struct arena *arena = &source->arena;
    struct hdf5_files *files = &walk->forms.hdf5->files;

    if (status == STATUS_TROUBLE)
        return status;
    if (status != STATUS_OK && !(draft.flaw = arena_printf(arena, "%s: \"%s\" %s", source->path,
                                                           field_name, walk->error->message)))
        return NO_MEMORY(walk->error);
    draft.flaw_cause = draft.flaw ? walk->error->cause : CAUSE_MISSING;
    draft.field_name = arena_copy(arena, field_name, strlen(field_name));
    draft.name = strcmp(field_name, draft.name) == 0
                     ? draft.field_name
                     : arena_copy(arena, draft.name, strlen(draft.name));
    draft.uses = files->uses;
    files->uses = here->uses;
    if (!draft.field_name || !draft.name || !(*walk->end = arena_copy(arena, &draft, sizeof draft)))
        return NO_MEMORY(walk->error);
    walk->end = &(*walk->end)->next;
    walk->has_values |= draft.kind == NODE_DATASET && draft.form && draft.form->shape.count;
    walk->repeated_fields += here->is_repeat ? hdf5_count_fields(&draft) : 0;
    walk->field_count += hdf5_count_fields(&draft);
    if (walk->field_count > MAX_FIELDS)
        return BAD_DATA(walk->error, "%s: the file has more fields than the limit of %d",
                        source->path, MAX_FIELDS);
    return STATUS_OK;
}

static enum status visit_attribute(struct walk *walk, const struct walk_path *here, hid_t object,
                                   const struct netcdf_variable *owner,
                                   struct hdf5_listing *listing, const char *own_name)
{
    struct hdf5_node node = {own_name, here->place, .kind = NODE_ATTRIBUTE};
    const char *name = hdf5_join_name(&listing->arena, here->name[0] ? here->name : "/", '@',
                                      own_name, hdf5_listing_has_stem(listing, own_name));

    if (!name)
        return NO_MEMORY(walk->error);
    if (!walk->scope->like_h5diff)
        node.role = netcdf_attribute_role(owner, own_name);
    walk->is_netcdf |= strcmp(own_name, "_NCProperties") == 0;
    if (node.role == ATTRIBUTE_HIDDEN || (node.role == ATTRIBUTE_DERIVED && walk->is_netcdf) ||
        (node.role == ATTRIBUTE_STRUCTURE && owner && owner->is_dimension))
        return STATUS_OK;

    hid_t attribute = H5Aopen(object, own_name, H5P_DEFAULT);
    enum status status = hdf5_form_describe(&walk->forms, attribute, &node, walk->error);
    H5Aclose(attribute);
    return add_node(walk, here, node, name, status);
}

static enum status visit_members(struct walk *walk, const struct walk_path *here, hid_t group)
{
    struct hdf5_listing listing = {0};
    enum status status = hdf5_list_links(group, &listing) ? STATUS_OK : damaged(walk, here);

    for (size_t i = 0; status == STATUS_OK && i < listing.count; i++) {
        const struct hdf5_link *link = &listing.links[i];
        struct walk_path member = *here;
        struct arena scratch = {0};

        member.parent = here;
        member.depth++;
        member.followed_link = NULL;
        member.path = arena_printf(&scratch, "%s/%s", here->path[1] ? here->path : "", link->name);
        member.name = hdf5_join_name(&scratch, here->name, '/', link->name,
                                     hdf5_listing_has_stem(&listing, link->name));
        status = member.path && member.name ? visit_link(walk, member, link, &scratch)
                                            : NO_MEMORY(walk->error);
        arena_clear(&scratch);
    }
    hdf5_listing_clear(&listing);
    return status;
}

/* The path under which this group was met before in this `context`, or NULL the first time. */
static enum status find_first_path(struct walk *walk, const struct walk_path *here,
                                   const char *context, const char **first_path)
{
    char *key;
    int size = asprintf(&key, "%p %llx %s", (void *)here->place.file,
                        (unsigned long long)here->place.address, context);

    if (size < 0)
        return NO_MEMORY(walk->error);

    const void **slot = map_slot(&walk->first_paths, key, (size_t)size);
    free(key);
    if (!slot)
        return NO_MEMORY(walk->error);
    *first_path = *slot;
    if (!*slot)
        *slot = arena_copy(&walk->source->arena, here->path, strlen(here->path));
    return *slot ? STATUS_OK : NO_MEMORY(walk->error);
}

/* h5diff enters a group once for each text of a link to it, and once below each such link. */
static enum status find_h5diff_repeat(struct walk *walk, struct walk_path *here,
                                      const char **earlier)
{
    char context[32] = "";

    if (here->followed_link) {
        TRY(find_first_path(walk, here, here->followed_link, earlier));
        if (*earlier)
            return STATUS_OK;
        here->link_number = ++walk->link_number;
    }
    append(context, sizeof context, "\n%llu", (unsigned long long)here->link_number);
    return find_first_path(walk, here, context, earlier);
}

/* Gives the path that stands for the group's contents, or NULL if they are to be listed here. */
static enum status find_repeat(struct walk *walk, struct walk_path *here, const char **earlier)
{
    if (walk->scope->like_h5diff)
        return find_h5diff_repeat(walk, here, earlier);
    TRY(find_first_path(walk, here, "", earlier));
    if (!*earlier || walk->repeated_fields >= MAX_REPEATED_FIELDS)
        return STATUS_OK;
    here->is_repeat = true;
    *earlier = NULL;
    for (const struct walk_path *above = here->parent; above; above = above->parent) {
        if (above->place.file == here->place.file && above->place.address == here->place.address) {
            *earlier = arena_copy(&walk->source->arena, above->path, strlen(above->path));
            return *earlier ? STATUS_OK : NO_MEMORY(walk->error);
        }
    }
    return STATUS_OK;
}

static enum status describe_named_type(struct walk *walk, hid_t id, struct hdf5_node *node)
{
    const struct hdf5_type *type;

    node->kind = NODE_NAMED_TYPE;
    TRY(hdf5_type_describe(id, &walk->source->arena, &type, walk->error));
    node->text = hdf5_type_outline(type, &walk->source->arena);
    return node->text ? STATUS_OK : NO_MEMORY(walk->error);
}

static enum status apply_conventions(struct walk *walk, hid_t id,
                                     const struct hdf5_listing *attributes, struct hdf5_node *node)
{
    const struct hdf5_form *form = node->form;
    struct arena *arena = &walk->source->arena;
    struct netcdf_variable variable;

    if (!form || !attributes->count || walk->scope->like_h5diff ||
        !netcdf_describe(id, attributes, form->type, &variable))
        return STATUS_OK;
    if (!(node->variable = arena_copy(arena, &variable, sizeof variable)))
        return NO_MEMORY(walk->error);
    if (!variable.is_dimension || form->shape.rank != 1)
        return STATUS_OK;
    /* An unlimited dimension is as long as its variables, whatever its own dataset says. */
    node->kind = NODE_DIMENSION;
    node->form = NULL;
    node->text = form->max_dims[0] == H5S_UNLIMITED
                     ? "unlimited"
                     : arena_printf(arena, "%llu", (unsigned long long)form->shape.count);
    return node->text ? STATUS_OK : NO_MEMORY(walk->error);
}

static enum status visit_open_object(struct walk *walk, struct walk_path *here,
                                     struct hdf5_node node, hid_t id,
                                     struct hdf5_listing *attributes)
{
    H5I_type_t type = id < 0 ? H5I_BADID : H5Iget_type(id);
    enum status status = STATUS_OK;

    if (id < 0 ? !here->name[0] : !hdf5_list_attributes(id, attributes))
        return damaged(walk, here);
    if (type == H5I_GROUP) {
        node.kind = NODE_GROUP;
        TRY(find_repeat(walk, here, &node.text));
    } else if (type == H5I_DATATYPE) {
        status = describe_named_type(walk, id, &node);
    } else {
        status = hdf5_form_describe(&walk->forms, id, &node, walk->error);
        if (status == STATUS_OK && !attributes->count && !walk->scope->plain_reads)
            hdf5_header_remember(&walk->headers, id, &node);
        TRY(apply_conventions(walk, id, attributes, &node));
    }
    TRY(add_node(walk, here, node, here->name, status));

    bool is_listed = node.kind == NODE_GROUP && node.text;
    for (size_t i = 0; (!is_listed || walk->scope->like_h5diff) && i < attributes->count; i++)
        TRY(visit_attribute(walk, here, id, node.variable, attributes, attributes->links[i].name));
    return node.kind == NODE_GROUP && !is_listed ? visit_members(walk, here, id) : STATUS_OK;
}

static enum status visit_object(struct walk *walk, struct walk_path *here)
{
    if (here->depth > MAX_GROUP_DEPTH)
        return BAD_DATA(walk->error, "%s: groups are nested deeper than the limit of %d",
                        walk->source->path, MAX_GROUP_DEPTH);
    TRY(hdf5_file_hold(here->place.file, walk->error));

    struct hdf5_node node = {here->path, here->place, .kind = NODE_DATASET};
    enum status status;
    if (hdf5_header_recognise(&walk->headers, &node)) {
        status = add_node(walk, here, node, here->name, STATUS_OK);
    } else {
        struct hdf5_listing attributes = {0};
        hid_t id = hdf5_open_object(here->place);

        status = visit_open_object(walk, here, node, id, &attributes);
        hdf5_listing_clear(&attributes);
        H5Oclose(id);
    }
    hdf5_file_release(here->place.file);
    return status;
}

static enum status find_target(struct walk *walk, const struct hdf5_link *link,
                               struct hdf5_place *place)
{
    TRY(hdf5_follow(&walk->forms.hdf5->files, link, place, walk->error));
    if (!place->file)
        return STATUS_OK;
    TRY(hdf5_file_hold(place->file, walk->error));
    if (walk->last_linked)
        hdf5_file_release(walk->last_linked);
    walk->last_linked = place->file;
    return STATUS_OK;
}

/* `here` still has the place of the link's group. */
static enum status visit_link(struct walk *walk, struct walk_path here,
                              const struct hdf5_link *link, struct arena *scratch)
{
    const struct hdf5_scope *scope = walk->scope;
    struct hdf5_files *files = &walk->forms.hdf5->files;
    struct hdf5_node node = {here.path, here.place},
                     target = {here.path, .kind = NODE_MISSING_TARGET};

    files->uses = here.uses;
    if (link->type == H5L_TYPE_HARD) {
        here.place.address = link->address;
        return visit_object(walk, &here);
    }
    node.kind = link->file                    ? NODE_EXTERNAL_LINK
                : link->type == H5L_TYPE_SOFT ? NODE_SOFT_LINK
                                              : NODE_USER_LINK;
    node.text = target.text = here.followed_link =
        arena_printf(&walk->source->arena, "%s%s%s", link->file ? link->file : "",
                     link->file ? "//" : "", link->path);

    /* An external link's own name is left to its target. */
    const char *name = link->file ? arena_printf(scratch, "%s@@link", here.name) : here.name;
    if (!node.text || !name)
        return NO_MEMORY(walk->error);
    if (!scope->follows_links)
        TRY(add_node(walk, &here, node, name, STATUS_OK));
    if (scope->like_h5diff ? !scope->follows_links : !link->file)
        return STATUS_OK;

    enum status status = find_target(walk, link, &here.place);
    here.uses = files->uses;
    if (status == STATUS_OK && here.place.file)
        return visit_object(walk, &here);
    if (status == STATUS_OK)
        return scope->follows_links ? add_node(walk, &here, node, name, STATUS_OK)
                                    : add_node(walk, &here, target, here.name, STATUS_OK);
    if (status == STATUS_BAD_DATA)
        error_set(walk->error, CAUSE_MALFORMED, "cannot be followed: %s", walk->error->message);
    target.kind = NODE_DATASET;
    return add_node(walk, &here, target, here.name, status);
}

static bool dangles(struct walk *walk, const struct hdf5_node *node)
{
    const struct hdf5_link link = {.type = H5L_TYPE_SOFT, .path = node->text};
    struct hdf5_place place = node->place;

    if (node->kind != NODE_SOFT_LINK)
        return node->kind == NODE_MISSING_TARGET;
    return find_target(walk, &link, &place) != STATUS_OK || !place.file;
}

/* Attributes and the text of links are no evidence if the data that they describe is gone. */
static enum status refuse_dangling_links(struct walk *walk)
{
    struct source *source = walk->source;

    for (struct hdf5_node *node = walk->forms.hdf5->nodes; node; node = node->next)
        if (dangles(walk, node) &&
            !(node->flaw = arena_printf(&source->arena,
                                        "%s: \"%s\" links to %s, which is missing, and no dataset "
                                        "holds a value to compare",
                                        source->path, node->field_name, node->text)))
            return NO_MEMORY(walk->error);
    return STATUS_OK;
}

enum status hdf5_walk(struct hdf5_source *hdf5, struct hdf5_file *file,
                      const struct hdf5_scope *scope, struct error *error)
{
    struct walk walk = {&hdf5->source, scope, {hdf5, scope}, .end = &hdf5->nodes, .error = error};
    const char *root = scope->root ? scope->root : "/";
    struct walk_path here = {root, root[1] ? root : "", {file}};
    struct arena scratch = {0};
    struct hdf5_link link;
    enum status status = hdf5_find_link(&hdf5->files, root, &here.place, &link, &scratch, error);

    here.uses = hdf5->files.uses;
    if (status == STATUS_OK && here.place.file)
        status = visit_link(&walk, here, &link, &scratch);
    if (status == STATUS_OK && !walk.has_values && !scope->like_h5diff)
        status = refuse_dangling_links(&walk);
    if (walk.last_linked && hdf5->is_in_folder)
        hdf5_file_release(walk.last_linked);
    arena_clear(&scratch);
    map_clear(&walk.first_paths);
    map_clear(&walk.headers.forms);
    hdf5_forms_clear(&walk.forms);
    return status;
}
