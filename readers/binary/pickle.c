/* A pickle is a program for a stack machine. Python's pickletools module documents the opcodes. */
#include "readers/binary/pickle.h"

#include <stdlib.h>
#include <string.h>

#define ORDERED_DICT "collections.OrderedDict"

/* A tensor takes about 100 bytes and 30 opcodes. */
enum {
    MAX_PICKLE_BYTES = 32 << 20,
    MAX_OPCODES = 8000000,
};

/* What torch.save writes with protocols 2 to 5. */
enum opcode {
    OP_MARK = '(',
    OP_EMPTY_TUPLE = ')',
    OP_STOP = '.',
    OP_BINFLOAT = 'G',
    OP_BININT = 'J',
    OP_BININT1 = 'K',
    OP_BININT2 = 'M',
    OP_NONE = 'N',
    OP_BINPERSID = 'Q',
    OP_REDUCE = 'R',
    OP_SHORT_BINSTRING = 'U',
    OP_BINUNICODE = 'X',
    OP_EMPTY_LIST = ']',
    OP_APPEND = 'a',
    OP_BUILD = 'b',
    OP_GLOBAL = 'c',
    OP_APPENDS = 'e',
    OP_BINGET = 'h',
    OP_LONG_BINGET = 'j',
    OP_BINPUT = 'q',
    OP_LONG_BINPUT = 'r',
    OP_SETITEM = 's',
    OP_TUPLE = 't',
    OP_SETITEMS = 'u',
    OP_EMPTY_DICT = '}',
    OP_PROTO = 0x80,
    OP_TUPLE1 = 0x85,
    OP_TUPLE2 = 0x86,
    OP_TUPLE3 = 0x87,
    OP_NEWTRUE = 0x88,
    OP_NEWFALSE = 0x89,
    OP_LONG1 = 0x8a,
    OP_SHORT_BINUNICODE = 0x8c,
    OP_STACK_GLOBAL = 0x93,
    OP_MEMOIZE = 0x94,
    OP_FRAME = 0x95,
};

/* How many bytes of argument follow an opcode: a number, an index or the length of what follows. */
static const uint8_t argument_bytes[UINT8_MAX + 1] = {
    [OP_BINFLOAT] = 8,    [OP_BININT] = 4,          [OP_BININT1] = 1,
    [OP_BININT2] = 2,     [OP_SHORT_BINSTRING] = 1, [OP_SHORT_BINUNICODE] = 1,
    [OP_BINUNICODE] = 4,  [OP_LONG1] = 1,           [OP_BINGET] = 1,
    [OP_LONG_BINGET] = 4, [OP_BINPUT] = 1,          [OP_LONG_BINPUT] = 4,
    [OP_PROTO] = 1,       [OP_FRAME] = 8,
};

struct machine {
    const char *path;
    const char *start, *at, *end;
    bool (*allows_global)(const char *name);
    struct pickled **stack; /* A mark is NULL. It has room for an object for each byte. */
    size_t depth;
    struct pickled memo; /* A list. */
    struct arena *arena;
    struct error *error;
};

bool pickled_is(const struct pickled *object, enum pickled_kind kind, const char *text)
{
    return object->kind == kind && object->count == strlen(text) && strcmp(object->text, text) == 0;
}

static enum status damaged(const struct machine *machine, const char *problem)
{
    return BAD_DATA(machine->error, "%s: the pickle is damaged before its byte %td: %s",
                    machine->path, machine->at - machine->start, problem);
}

static enum status refuse(const struct machine *machine, const char *what, const char *name)
{
    return BAD_DATA(machine->error,
                    "%s: the pickle holds %s%s, which is not read, and never run; save only "
                    "tensors, numbers and strings in dicts and lists, as a state_dict does",
                    machine->path, what, name);
}

static enum status add_item(struct machine *machine, struct pickled *list, struct pickled *item)
{
    /* The list is full whenever its count is 0 or a power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        struct pickled **items =
            arena_alloc(machine->arena, (list->count ? 2 * list->count : 1) * sizeof(void *));

        if (!items)
            return NO_MEMORY(machine->error);
        if (list->count)
            memcpy(items, list->items, list->count * sizeof(void *));
        list->items = items;
    }
    list->items[list->count++] = item;
    return STATUS_OK;
}

static enum status push(struct machine *machine, const struct pickled *object)
{
    struct pickled *copy = arena_alloc(machine->arena, sizeof *copy);

    if (!copy)
        return NO_MEMORY(machine->error);
    *copy = *object;
    machine->stack[machine->depth++] = copy;
    return STATUS_OK;
}

static enum status push_number(struct machine *machine, enum pickled_kind kind, long double number)
{
    return push(machine, &(struct pickled){kind, .number = number});
}

/* The top `count` objects, oldest first. They stay on the stack. */
static enum status peek(struct machine *machine, size_t count, struct pickled ***objects)
{
    for (size_t i = 1; i <= count; i++)
        if (i > machine->depth || !machine->stack[machine->depth - i])
            return damaged(machine, "the stack lacks an object");
    *objects = machine->stack + machine->depth - count;
    return STATUS_OK;
}

/* Takes the newest mark out of the stack, and says how many objects lay above it. */
static enum status remove_mark(struct machine *machine, size_t *count)
{
    size_t above = machine->depth;

    while (above > 0 && machine->stack[above - 1])
        above--;
    if (above == 0)
        return damaged(machine, "the stack lacks a mark");
    *count = machine->depth-- - above;
    memmove(machine->stack + above - 1, machine->stack + above, *count * sizeof(void *));
    return STATUS_OK;
}

/* Replaces the top `count` objects with one that holds them. */
static enum status wrap(struct machine *machine, enum pickled_kind kind, size_t count)
{
    struct pickled whole = {kind}, **objects;

    TRY(peek(machine, count, &objects));
    for (size_t i = 0; i < count; i++)
        TRY(add_item(machine, &whole, objects[i]));
    machine->depth -= count;
    return push(machine, &whole);
}

/* Moves the top `count` objects into the list or dict below them. */
static enum status extend(struct machine *machine, enum pickled_kind kind, size_t count)
{
    struct pickled **objects;

    TRY(peek(machine, count + 1, &objects));
    if (objects[0]->kind != kind || (kind == PICKLED_DICT && count % 2))
        return damaged(machine, "items are added to something that cannot take them");
    for (size_t i = 1; i <= count; i++)
        TRY(add_item(machine, objects[0], objects[i]));
    machine->depth -= count;
    return STATUS_OK;
}

static enum status take_bytes(struct machine *machine, uint64_t size, const char **bytes)
{
    if (size > (uint64_t)(machine->end - machine->at))
        return damaged(machine, "it is cut short");
    *bytes = machine->at;
    machine->at += size;
    return STATUS_OK;
}

static enum status push_string(struct machine *machine, uint64_t size)
{
    const char *text;

    TRY(take_bytes(machine, size, &text));
    if (!(text = arena_copy(machine->arena, text, size)))
        return NO_MEMORY(machine->error);
    return push(machine, &(struct pickled){PICKLED_STRING, size, .text = text});
}

static enum status push_line(struct machine *machine)
{
    TRY(push_string(machine, strcspn(machine->at, "\n")));
    return take_bytes(machine, 1, &(const char *){NULL});
}

/* Little-endian two's complement. A ninth byte is the sign of an unsigned 64-bit integer. */
static enum status push_long(struct machine *machine, uint64_t size)
{
    const char *bytes;
    long double number = 0;

    TRY(take_bytes(machine, size, &bytes));
    if (size > 9 || (size == 9 && bytes[8]))
        return refuse(machine, "an integer of over 64 bits", "");
    for (size_t i = size; i-- > 0;)
        number = 256 * number + (i == size - 1 ? (int8_t)bytes[i] : (uint8_t)bytes[i]);
    return push_number(machine, PICKLED_INTEGER, number);
}

/* Replaces the strings for a module and a name with that global. */
static enum status join_global(struct machine *machine)
{
    struct pickled **parts;

    TRY(peek(machine, 2, &parts));
    if (parts[0]->kind != PICKLED_STRING || parts[1]->kind != PICKLED_STRING)
        return damaged(machine, "a global has no name");

    const char *name =
        arena_printf(machine->arena, "%.200s.%.200s", parts[0]->text, parts[1]->text);
    if (!name)
        return NO_MEMORY(machine->error);
    if (strcmp(name, ORDERED_DICT) != 0 && !machine->allows_global(name))
        return refuse(machine, "", name);
    machine->depth -= 2;
    return push(machine, &(struct pickled){PICKLED_GLOBAL, strlen(name), .text = name});
}

static enum status record_call(struct machine *machine)
{
    struct pickled **parts;

    TRY(peek(machine, 2, &parts));
    if (parts[0]->kind != PICKLED_GLOBAL || parts[1]->kind != PICKLED_TUPLE)
        return damaged(machine, "a call needs a global and a tuple");
    if (!pickled_is(parts[0], PICKLED_GLOBAL, ORDERED_DICT) || parts[1]->count)
        return wrap(machine, PICKLED_CALL, 2);
    machine->depth -= 2;
    return wrap(machine, PICKLED_DICT, 0);
}

/* A state_dict has one attribute, with its modules' version numbers. That is no data. */
static enum status drop_metadata(struct machine *machine)
{
    struct pickled **parts;

    TRY(peek(machine, 2, &parts));
    if (parts[0]->kind != PICKLED_DICT || parts[1]->kind != PICKLED_DICT || parts[1]->count != 2 ||
        !pickled_is(parts[1]->items[0], PICKLED_STRING, "_metadata"))
        return refuse(machine, "an object with attributes", "");
    machine->depth--;
    return STATUS_OK;
}

/* Python numbers what it remembers in order. */
static enum status remember(struct machine *machine, uint64_t index)
{
    struct pickled **top;

    TRY(peek(machine, 1, &top));
    if (index != machine->memo.count)
        return damaged(machine, "its objects are not numbered in order");
    return add_item(machine, &machine->memo, *top);
}

static enum status recall(struct machine *machine, uint64_t index)
{
    if (index >= machine->memo.count)
        return damaged(machine, "it refers to an object that it never held");
    machine->stack[machine->depth++] = machine->memo.items[index];
    return STATUS_OK;
}

static enum status push_float(struct machine *machine, uint64_t big_endian_bits)
{
    uint64_t bits = __builtin_bswap64(big_endian_bits);
    double number;

    memcpy(&number, &bits, sizeof number);
    return push_number(machine, PICKLED_FLOAT, number);
}

static enum status refuse_opcode(const struct machine *machine, uint8_t opcode)
{
    char code[8] = "";

    append(code, sizeof code, "0x%02x", opcode);
    return refuse(machine, "the opcode ", code);
}

static enum status step(struct machine *machine, uint8_t opcode, uint64_t argument)
{
    size_t count;

    switch (opcode) {
    case OP_PROTO:
    case OP_FRAME:
        return STATUS_OK;
    case OP_MARK:
        machine->stack[machine->depth++] = NULL;
        return STATUS_OK;
    case OP_NONE:
        return push(machine, &(struct pickled){PICKLED_NONE});
    case OP_NEWTRUE:
    case OP_NEWFALSE:
        return push_number(machine, PICKLED_BOOL, opcode == OP_NEWTRUE);
    case OP_BININT:
    case OP_BININT1:
    case OP_BININT2:
        return push_number(machine, PICKLED_INTEGER, (int32_t)argument);
    case OP_LONG1:
        return push_long(machine, argument);
    case OP_BINFLOAT:
        return push_float(machine, argument);
    case OP_BINUNICODE:
    case OP_SHORT_BINUNICODE:
    case OP_SHORT_BINSTRING:
        return push_string(machine, argument);
    case OP_EMPTY_LIST:
    case OP_EMPTY_DICT:
        return wrap(machine, opcode == OP_EMPTY_LIST ? PICKLED_LIST : PICKLED_DICT, 0);
    case OP_EMPTY_TUPLE:
        return wrap(machine, PICKLED_TUPLE, 0);
    case OP_TUPLE1:
    case OP_TUPLE2:
    case OP_TUPLE3:
        return wrap(machine, PICKLED_TUPLE, opcode - OP_TUPLE1 + 1U);
    case OP_TUPLE:
        TRY(remove_mark(machine, &count));
        return wrap(machine, PICKLED_TUPLE, count);
    case OP_APPEND:
        return extend(machine, PICKLED_LIST, 1);
    case OP_SETITEM:
        return extend(machine, PICKLED_DICT, 2);
    case OP_APPENDS:
    case OP_SETITEMS:
        TRY(remove_mark(machine, &count));
        return extend(machine, opcode == OP_APPENDS ? PICKLED_LIST : PICKLED_DICT, count);
    case OP_GLOBAL:
        TRY(push_line(machine));
        TRY(push_line(machine));
        return join_global(machine);
    case OP_STACK_GLOBAL:
        return join_global(machine);
    case OP_REDUCE:
        return record_call(machine);
    case OP_BUILD:
        return drop_metadata(machine);
    case OP_BINPERSID:
        return wrap(machine, PICKLED_PERSISTENT, 1);
    case OP_BINPUT:
    case OP_LONG_BINPUT:
    case OP_MEMOIZE:
        return remember(machine, opcode == OP_MEMOIZE ? machine->memo.count : argument);
    case OP_BINGET:
    case OP_LONG_BINGET:
        return recall(machine, argument);
    default:
        return refuse_opcode(machine, opcode);
    }
}

static enum status run(struct machine *machine, const struct pickled **root)
{
    for (size_t steps = 0; steps < MAX_OPCODES; steps++) {
        const char *bytes;
        uint64_t argument = 0;

        TRY(take_bytes(machine, 1, &bytes));

        uint8_t opcode = (uint8_t)*bytes;
        if (opcode == OP_STOP) {
            *root = machine->depth == 1 && machine->at == machine->end ? machine->stack[0] : NULL;
            return *root ? STATUS_OK : damaged(machine, "it does not end with one object");
        }
        TRY(take_bytes(machine, argument_bytes[opcode], &bytes));
        memcpy(&argument, bytes, argument_bytes[opcode]);
        TRY(step(machine, opcode, argument));
    }
    return refuse(machine, "more than the limit of 8,000,000 opcodes", "");
}

enum status pickle_read(const struct input *input, bool (*allows_global)(const char *name),
                        struct arena *arena, const struct pickled **root, struct error *error)
{
    if (input->size > MAX_PICKLE_BYTES)
        return BAD_DATA(error, "%s: the pickle is over the limit of 32 MiB", input->path);

    char *bytes = arena_alloc(arena, input->size + 1);
    struct machine machine = {input->path,
                              bytes,
                              bytes,
                              .allows_global = allows_global,
                              .stack = arena_alloc(arena, (input->size + 1) * sizeof(void *)),
                              .arena = arena,
                              .error = error};

    if (!bytes || !machine.stack)
        return NO_MEMORY(error);
    machine.end = bytes + input->size;
    TRY(input_read(input, 0, bytes, input->size, error));
    return run(&machine, root);
}
