/*
 * What readers give the core. A source is one side of a comparison: a list of named fields, each an
 * array with a type (dtype.h) and a shape (shape.h), which can be read in any order, any number of
 * times. Files, buffers and planted faults are all sources.
 *
 * A reader calls source_new with its source_ops, and source_add_field for each field. The core
 * reads through a view, which is a field with its source, and never holds a whole field.
 */
#ifndef COMPARE_MODEL_SOURCE_H
#define COMPARE_MODEL_SOURCE_H

#include "base/arena.h"
#include "base/status.h"
#include "base/strings.h"
#include "compare/model/dtype.h"
#include "compare/model/launch.h"
#include "compare/model/shape.h"

enum {
    PLACE_SIZE = 320
};

struct engine;
struct file_result;
struct policy;
struct rule;

/* Everything it points to lives as long as its source. */
struct field {
    const char *name; /* Unique in its source. */
    /* What DTYPE_BYTES values or items are ("string", "enum", "group"). Both sides must agree. */
    const char *kind;
    struct shape shape;
    const uint64_t *chunk;   /* The box shape that is cheap to read, or NULL. */
    const char *const *axes; /* A name for each axis, or NULL. */
    const struct rule *rule; /* The reader's defaults, or NULL. */
    const char *flaw;        /* Why it cannot pass even if its values match, or NULL. */
    const char *stem;        /* Another name to pair by with another format, or NULL. */
    const void *detail;      /* The reader's own. */
    /*
     * Neighbouring fields with the same pointer here are stored together, as records of this
     * shape, and `read_records` reads them in one pass. Each one's own shape begins with it.
     */
    const struct shape *records;
    const struct launch *launch; /* Of the kernel that wrote it, or NULL. */
    /* If not 0, only this many values count as compared. The others read as 0 on both sides. */
    uint64_t judged_count;
    /* Values that stand for "no data". They add nothing to the peak or to whole-field sums. */
    const long double *fills;
    uint32_t fill_count;
    enum cause flaw_cause; /* If it is not that something is missing. */
    uint32_t stream_run;   /* If not 0, only ranges are cheap, and at least this long. */
    enum dtype type, item_type;
    uint8_t peak_group;   /* Fields with the same number, unless 0, share their peak. */
    bool rule_is_general; /* `rule` is the whole file's, and yields to one made for the field. */
    bool exact;           /* A count or an index: no tolerance applies. */
    bool is_dimension;    /* Its value is part of another field's shape. */
    bool is_container;    /* A group or link: it is no result, and other formats may lack it. */
    bool is_derived;      /* It repeats facts of other fields, which may be excluded. */
    bool is_complex;      /* The last axis is the real and the imaginary part. */
    bool flat;            /* The file states no shape, so the field may take the other side's. */
    bool boxed;           /* Read with `read_box`, not `read_range`. */
};

/* One thread's state while it reads one field. Zero-initialise, and end with cursor_release. */
struct cursor {
    void *state; /* The reader's own. */
    void (*release)(void *state);
    struct arena contents; /* What bytes and sequences point to. Cleared before each batch. */
};

/* One of the fields that `read_records` fills, and the buffer for its values. */
struct field_buffer {
    const struct field *field;
    void *values;
};

/* Reads may run on several threads at once, each with its own cursor. */
struct source_ops {
    enum status (*read_range)(struct source *source, const struct field *field, uint64_t first,
                              size_t count, void *values, struct cursor *cursor,
                              struct error *error);
    enum status (*read_box)(struct source *source, const struct field *field, const struct box *box,
                            void *values, struct cursor *cursor, struct error *error);
    /*
     * Optional, for fields with `records`. Gives each member what `read_box` would, for the records
     * in `box` and all of its further axes. The members are any two or more of one group, in any
     * order, and stay the same for the life of the cursor. If they have a `stream_run`, the box is
     * one range. TOO_BIG asks for fewer records, so one record must fit if each value does.
     */
    enum status (*read_records)(struct source *source, const struct field_buffer *members,
                                size_t member_count, const struct box *box, struct cursor *cursor,
                                struct error *error);
    /* Optional. May add to or replace `place`, which holds the value's coordinates. */
    void (*locate)(struct source *source, const struct field *field, uint64_t index,
                   char place[PLACE_SIZE]);
    /* Optional. Drops what `other`, of any format, never held. It may make the fields anew. */
    enum status (*narrow)(struct source *source, const struct source *other, struct error *error);
    /* Optional. For two sources with these ops: finds faults that only the pair shows. */
    enum status (*align)(struct source *golden, struct source *actual, struct error *error);
    /*
     * Optional. Runs once the values are judged, if either source has these ops. BAD_DATA turns a
     * pass into a failure, as when the files could be read another way. It may add to a reason.
     */
    enum status (*review)(struct source *golden, struct source *actual, const struct policy *policy,
                          const struct engine *engine, struct file_result *result,
                          struct error *error);
    /* Optional. Adds the other files behind the selected fields: see source_files. */
    enum status (*list_files)(struct source *source, const struct policy *policy,
                              struct strings *files, struct error *error);
    /* Optional. The same without files that may be inputs of the run: see sources_check_apart. */
    enum status (*list_result_files)(struct source *source, const struct policy *policy,
                                     struct strings *files, struct error *error);
    /* Optional. Confirms that nothing changed since the source was opened. */
    enum status (*finish)(struct source *source, struct error *error);
    /* Optional. Releases what the reader holds outside the arena. */
    void (*close)(struct source *source);
};

/* A reader's own struct begins with this one. */
struct source {
    const struct source_ops *ops;
    const char *path;            /* For messages. */
    const char *reader;          /* The reader's name. */
    const char *layout;          /* What the user told a reader of many formats, or NULL. */
    const char *note;            /* What every report should say about this source, or NULL. */
    const char *unpaired_advice; /* For a field that a file of another format lacks, or NULL. */
    bool used_type;              /* The type or layout that the user gave was needed. */
    bool overruled;  /* The user named a reader, type or layout, and it had no effect. */
    bool is_ordered; /* Later fields may follow from earlier ones, so the first wrong one leads. */
    struct field *fields;
    size_t field_count, field_capacity;
    struct arena arena;
};

/* A field with the source that can read it. */
struct view {
    struct source *source;
    const struct field *field;
};

/* Allocates a reader's struct of `size` bytes, zeroed. NULL if memory runs out. */
void *source_new(size_t size, const struct source_ops *ops, const char *path);
void source_close(struct source *source); /* Accepts NULL. */

/* A source over the caller's buffers. Each field's `detail` points to its values. */
struct source *memory_source_new(const char *label);

/* Appends `field`, with copies of its name and dimensions. Earlier fields may move. */
enum status source_add_field(struct source *source, const struct field *field, struct error *error);

/* Settles what is compared of each, whatever their order. Call it before any field is looked at. */
enum status sources_narrow(struct source *const *sources, size_t count, struct error *error);

void cursor_release(struct cursor *cursor);

/* BAD_DATA, with the source to blame, if the field has a flaw. */
enum status view_check_flaw(struct view view, struct error *error);

/* `shape` is the field's own, or any shape of the same count if the field is flat. */
enum status view_read_box(struct view view, const struct shape *shape, const struct box *box,
                          void *values, struct cursor *cursor, struct error *error);
enum status view_read_range(struct view view, uint64_t first, size_t count, void *values,
                            struct cursor *cursor, struct error *error);

/* Says where a person finds value `index`, for example "row 3, column 7 (byte 412)". */
void view_locate(struct view view, const struct shape *shape, uint64_t index,
                 char place[PLACE_SIZE]);

/* For example "f32", "c64" or "string". */
const char *field_type_name(const struct field *field);

static inline bool field_is_fill(const struct field *field, long double number)
{
    for (uint32_t i = 0; i < field->fill_count; i++)
        if (number == field->fills[i])
            return true;
    return false;
}

/* How many of the values are only padding for those that are judged. */
static inline uint64_t field_padding(const struct field *field)
{
    return field->judged_count ? field->shape.count - field->judged_count : 0;
}

/* The type of the field's values, or of its items if they are sequences. */
static inline enum dtype field_leaf_type(const struct field *field)
{
    return field->type == DTYPE_SEQUENCE ? field->item_type : field->type;
}

#endif
