#include "readers/binary/torch_tensor.h"

#include <stdio.h>
#include <string.h>

enum trait {
    PLAIN,
    BOOLEAN,
    COMPLEX,
    PAIR_OF_FP4
};

/* The older types have a class of storage. The newer ones share the untyped storage. */
static const struct torch_type {
    const char *dtype, *storage, *ours;
    enum trait trait;
} types[] = {
    {"torch.float64", "torch.DoubleStorage", "f64"},
    {"torch.float32", "torch.FloatStorage", "f32"},
    {"torch.float16", "torch.HalfStorage", "f16"},
    {"torch.bfloat16", "torch.BFloat16Storage", "bf16"},
    {"torch.int64", "torch.LongStorage", "i64"},
    {"torch.int32", "torch.IntStorage", "i32"},
    {"torch.int16", "torch.ShortStorage", "i16"},
    {"torch.int8", "torch.CharStorage", "i8"},
    {"torch.uint8", "torch.ByteStorage", "u8"},
    {"torch.uint8", "torch.storage.UntypedStorage", "u8"},
    {"torch.bool", "torch.BoolStorage", "u8", BOOLEAN},
    {"torch.complex128", "torch.ComplexDoubleStorage", "f64", COMPLEX},
    {"torch.complex64", "torch.ComplexFloatStorage", "f32", COMPLEX},
    {"torch.complex32", NULL, "f16", COMPLEX},
    {"torch.uint64", NULL, "u64"},
    {"torch.uint32", NULL, "u32"},
    {"torch.uint16", NULL, "u16"},
    {"torch.float8_e4m3fn", NULL, "e4m3fn"},
    {"torch.float8_e5m2", NULL, "e5m2"},
    {"torch.float8_e4m3fnuz", NULL, "e4m3fnuz"},
    {"torch.float8_e5m2fnuz", NULL, "e5m2fnuz"},
    {"torch.float8_e8m0fnu", NULL, "e8m0"},
    {"torch.float4_e2m1fn_x2", NULL, "u8", PAIR_OF_FP4},
};

struct tensor {
    struct field field;
    struct stored stored;
    const struct torch_type *type;
    uint64_t dims[MAX_RANK], strides[MAX_RANK];
    uint64_t element_bytes, storage_bytes;
};

static const struct torch_type *find_type(const char *global)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(global, types[i].dtype) == 0 ||
            (types[i].storage && strcmp(global, types[i].storage) == 0))
            return &types[i];
    return NULL;
}

bool torch_is_type(const char *global)
{
    return find_type(global) != NULL;
}

enum status torch_find_member(struct torch_archive *archive, const char *name,
                              struct zip_member **member)
{
    const void **slot = map_slot(&archive->members, name, strlen(name));

    if (!slot)
        return NO_MEMORY(archive->error);
    *member = (struct zip_member *)*slot;
    return *member ? zip_unpack(&archive->zip, *member, archive->error) : STATUS_OK;
}

static enum status bad_tensor(const struct torch_archive *archive, const struct tensor *tensor,
                              const char *problem)
{
    return BAD_DATA(archive->error, "%s: the tensor \"%s\" %s", archive->source->path,
                    tensor->field.name, problem);
}

static bool take_size(const struct pickled *object, uint64_t *size)
{
    if (object->kind != PICKLED_INTEGER || object->number < 0)
        return false;
    *size = (uint64_t)object->number;
    return true;
}

static bool take_type(const struct pickled *object, struct tensor *tensor)
{
    struct field *field = &tensor->field;

    tensor->type = object->kind == PICKLED_GLOBAL ? find_type(object->text) : NULL;
    if (!tensor->type || !dtype_find(tensor->type->ours, &field->type, &field->is_complex))
        return false;
    field->is_complex = tensor->type->trait == COMPLEX;
    field->exact = tensor->type->trait == BOOLEAN;
    tensor->element_bytes = dtypes[field->type].size << field->is_complex;
    return true;
}

/* A storage's id is ("storage", class, key, device, count of elements). */
static enum status take_storage(struct torch_archive *archive, const struct pickled *storage,
                                struct tensor *tensor)
{
    const struct pickled *id = storage->kind == PICKLED_PERSISTENT ? storage->items[0] : NULL;
    struct zip_member *member;
    uint64_t count;
    char name[256];

    if (!id || id->kind != PICKLED_TUPLE || id->count != 5 ||
        !pickled_is(id->items[0], PICKLED_STRING, "storage") || !take_type(id->items[1], tensor) ||
        id->items[2]->kind != PICKLED_STRING || !take_size(id->items[4], &count))
        return bad_tensor(archive, tensor, "has no proper storage");
    snprintf(name, sizeof name, "data/%.200s", id->items[2]->text);
    TRY(torch_find_member(archive, name, &member));
    if (!member)
        return bad_tensor(archive, tensor, "has a storage that the archive lacks");
    if (__builtin_mul_overflow(count, tensor->element_bytes, &tensor->storage_bytes) ||
        tensor->storage_bytes != member->size)
        return bad_tensor(archive, tensor, "has a storage of another size than it says");
    tensor->stored = (struct stored){member->offset, member->is_deflated, archive->big_endian,
                                     .strides = tensor->strides};
    return STATUS_OK;
}

/* The offset and strides count elements. Returns false unless the view lies in its storage. */
static bool take_view(const struct pickled *offset, const struct pickled *sizes,
                      const struct pickled *strides, struct tensor *tensor)
{
    uint64_t first, last, reach;

    if (!take_size(offset, &first) || sizes->kind != PICKLED_TUPLE ||
        strides->kind != PICKLED_TUPLE || sizes->count != strides->count ||
        sizes->count >= MAX_RANK)
        return false;

    bool overflows = false;
    last = first;
    for (size_t axis = 0; axis < sizes->count; axis++) {
        if (!take_size(sizes->items[axis], &tensor->dims[axis]) ||
            !take_size(strides->items[axis], &tensor->strides[axis]))
            return false;
        overflows |=
            __builtin_mul_overflow(tensor->dims[axis] - 1, tensor->strides[axis], &reach) ||
            __builtin_add_overflow(last, reach, &last);
        tensor->strides[axis] *= tensor->dims[axis] > 1 ? tensor->element_bytes : 0;
    }
    tensor->dims[sizes->count] = 2;
    tensor->strides[sizes->count] = tensor->element_bytes / 2;
    tensor->stored.offset += first * tensor->element_bytes;
    return shape_init(&tensor->field.shape, (int)sizes->count + tensor->field.is_complex,
                      tensor->dims) &&
           (tensor->field.shape.count == 0 ||
            (!overflows && last < tensor->storage_bytes / tensor->element_bytes));
}

/* PyTorch negates and conjugates lazily, and saves the bits that say so. */
static bool take_metadata(const struct pickled *metadata, struct tensor *tensor)
{
    if (metadata->kind != PICKLED_DICT || metadata->count > 4)
        return metadata->kind == PICKLED_NONE;
    for (size_t i = 0; i < metadata->count; i += 2) {
        const struct pickled *key = metadata->items[i], *value = metadata->items[i + 1];
        bool is_neg = pickled_is(key, PICKLED_STRING, "neg");

        if (value->kind != PICKLED_BOOL || (!is_neg && !pickled_is(key, PICKLED_STRING, "conj")))
            return false;
        tensor->stored.negates[0] ^= is_neg && value->number != 0;
        tensor->stored.negates[1] ^= value->number != 0;
    }
    /* Not every type of one byte has a sign bit. */
    return !tensor->stored.negates[0] || tensor->element_bytes > 1 ||
           (dtype_is_integer(tensor->field.type) && tensor->type->trait == PLAIN);
}

/* The shape that safetensors would state counts values, not bytes. */
static enum status add_fp4(struct torch_archive *archive, const struct tensor *tensor)
{
    uint64_t dims[MAX_RANK] = {1};
    int rank = tensor->field.shape.rank;
    const struct shape values = {rank ? rank : 1, dims};

    memcpy(dims, tensor->dims, (size_t)rank * sizeof *dims);
    dims[values.rank - 1] *= 2;
    return stored_add_packed(archive->source, tensor->field, &tensor->stored, "F4", &values,
                             archive->error);
}

enum status torch_add_tensor(struct torch_archive *archive, const char *name,
                             const struct pickled *arguments, bool has_dtype)
{
    enum {
        STORAGE,
        OFFSET,
        SIZES,
        STRIDES,
        REQUIRES_GRAD,
        HOOKS,
        DTYPE
    };
    struct pickled **given = arguments->items;
    struct tensor tensor = {.field.name = name};
    size_t metadata = DTYPE + has_dtype;

    if (arguments->count != metadata && arguments->count != metadata + 1)
        return bad_tensor(archive, &tensor, "has the wrong number of arguments");
    TRY(take_storage(archive, given[STORAGE], &tensor));
    if (has_dtype && !take_type(given[DTYPE], &tensor))
        return bad_tensor(archive, &tensor, "has a dtype that is not supported");
    if (!take_view(given[OFFSET], given[SIZES], given[STRIDES], &tensor))
        return bad_tensor(archive, &tensor, "has a size, offset or stride outside its storage");
    if (arguments->count > metadata && !take_metadata(given[metadata], &tensor))
        return bad_tensor(archive, &tensor, "has metadata that is not supported");
    if (__builtin_sub_overflow(archive->values_left, tensor.field.shape.count,
                               &archive->values_left))
        return bad_tensor(archive, &tensor,
                          "repeats its storage past the limit; save it with contiguous()");
    if (tensor.type->trait == PAIR_OF_FP4)
        return add_fp4(archive, &tensor);
    return stored_add(archive->source, tensor.field, &tensor.stored, archive->error);
}
