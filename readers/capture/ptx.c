#include "readers/capture/ptx.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "base/map.h"

#define SPACE " \t\r\n"

enum {
    MAX_OPCODES = 1024,
    MAX_FUNCTIONS = 64,
    MAX_ORIGINS = 63, /* Each has a bit, and the last bit stands for any other. */
    MAX_OPCODE_LENGTH = 100,
    UNTRACED = MAX_ORIGINS,
};

struct ptx_kernel {
    const char *opcodes[MAX_OPCODES], *origins[MAX_ORIGINS];
    size_t opcode_count, origin_count;
    uint32_t stored_types[MAX_ORIGINS + 1]; /* A bit for each dtype. */
};

/* Everything that a register is ever given. */
struct contents {
    uint64_t origins;
    bool has_float, has_other; /* Neither, if it is only ever 0. */
};

struct span {
    const char *text;
    size_t length;
};

struct reading {
    struct ptx_kernel *kernel;
    struct arena *arena, scratch;
    struct map registers;
    const char *functions[MAX_FUNCTIONS];
    size_t function_count;
    bool is_out_of_memory;
};

/* The text's position in the list, to which it is added if it is new. `limit` if that is full. */
static size_t intern(struct reading *reading, const char **list, size_t *count, size_t limit,
                     struct span span)
{
    size_t at = 0;

    while (at < *count && (strncmp(list[at], span.text, span.length) != 0 || list[at][span.length]))
        at++;
    if (at == *count && at < limit) {
        list[at] = arena_copy(reading->arena, span.text, span.length);
        reading->is_out_of_memory |= !list[at];
        *count += list[at] != NULL;
    }
    return at;
}

static struct contents *contents_of(struct reading *reading, struct span name)
{
    const void **slot = map_slot(&reading->registers, name.text, name.length);

    if (slot && !*slot)
        *slot = arena_alloc(&reading->scratch, sizeof(struct contents));
    reading->is_out_of_memory |= !slot || !*slot;
    return slot ? (struct contents *)*slot : NULL;
}

/* The next register, symbol or number before the statement's end. Its length is 0 if none is. */
static struct span next_operand(const char **at)
{
    *at += strspn(*at, SPACE ",{}[]()|!");

    struct span span = {*at, strcspn(*at, SPACE ",{}[]()|!;")};
    *at += span.length;
    return span;
}

static bool begins_with_any(const char *opcode, const char *const *prefixes)
{
    while (*prefixes && strncmp(opcode, *prefixes, strlen(*prefixes)) != 0)
        prefixes++;
    return *prefixes != NULL;
}

#define IS_ONE_OF(opcode, ...) begins_with_any(opcode, (const char *const[]){__VA_ARGS__, NULL})

/* These have a value though no instruction sets them. */
#define SPECIAL_REGISTERS                                                                          \
    "%clock", "%globaltimer", "%tid", "%ntid", "%ctaid", "%nctaid", "%lane", "%warpid",            \
        "%nwarpid", "%smid", "%nsmid", "%gridid"

static struct contents read_operand(struct reading *reading, struct span span, bool keeps_offset)
{
    struct ptx_kernel *kernel = reading->kernel;
    const char *plus = memchr(span.text, '+', span.length);

    if (span.length == 0 || isdigit((unsigned char)*span.text) || *span.text == '-')
        return (struct contents){.has_other = strspn(span.text, "0fdx") < span.length};
    if (IS_ONE_OF(span.text, SPECIAL_REGISTERS))
        return (struct contents){.has_other = true};
    if (plus && !keeps_offset)
        span.length = (size_t)(plus - span.text);
    if (*span.text != '%')
        return (struct contents){UINT64_C(1) << intern(reading, kernel->origins,
                                                       &kernel->origin_count, MAX_ORIGINS, span),
                                 .has_other = true};

    const struct contents *known = contents_of(reading, span);
    return known ? *known : (struct contents){0};
}

/* The first type in an opcode is its result's. */
static enum dtype type_of(const char *opcode)
{
    static const struct {
        const char *suffix;
        enum dtype type;
    } types[] = {{"f32", DTYPE_F32}, {"f64", DTYPE_F64}, {"f16", DTYPE_F16}, {"bf16", DTYPE_BF16},
                 {"8", DTYPE_U8},    {"16", DTYPE_I16},  {"32", DTYPE_I32},  {"64", DTYPE_I64}};

    for (const char *dot = opcode; (dot = strchr(dot, '.')); dot++)
        for (size_t i = 0; dot[1] && i < COUNT_OF(types); i++)
            if (dtype_is_float(types[i].type)
                    ? IS_ONE_OF(dot + 1, types[i].suffix)
                    : strchr("bsu", dot[1]) && IS_ONE_OF(dot + 2, types[i].suffix))
                return types[i].type;
    return DTYPE_BYTES;
}

/* The compiler stores a float's 0 as an integer, and may store any float as plain bits. */
static void read_store(struct reading *reading, const char *opcode, const char *operands)
{
    uint64_t origins = read_operand(reading, next_operand(&operands), false).origins;
    enum dtype type = type_of(opcode);
    uint32_t types = 0;

    for (struct span span; (span = next_operand(&operands)).length;) {
        struct contents value = read_operand(reading, span, false);

        if (dtype_is_float(type) || value.has_other)
            types |= 1U << type;
        else if (value.has_float)
            types |= 1U << (type == DTYPE_I32 ? DTYPE_F32 : type == DTYPE_I64 ? DTYPE_F64 : type);
    }
    for (int origin = 0; origin <= UNTRACED; origin++)
        if (origins >> origin & 1 || (origin == UNTRACED && !origins))
            reading->kernel->stored_types[origin] |= types;
}

static void read_assignment(struct reading *reading, const char *opcode, const char *operands,
                            bool is_kernel)
{
    struct span target = next_operand(&operands);
    struct contents *contents = *target.text == '%' ? contents_of(reading, target) : NULL;
    bool is_parameter = is_kernel && IS_ONE_OF(opcode, "ld.param");
    bool is_move = IS_ONE_OF(opcode, "mov."), is_float = dtype_is_float(type_of(opcode));
    bool passes_pointers =
        is_parameter || is_move || IS_ONE_OF(opcode, "add.", "sub.", "cvta.", "selp.", "mad.");

    if (!contents)
        return;
    contents->has_float |= is_float;
    contents->has_other |= !is_float && !is_move;
    for (struct span span; passes_pointers && (span = next_operand(&operands)).length;) {
        if (is_parameter && *span.text == '%') { /* One more target of a vector's load. */
            contents = contents_of(reading, span);
        } else if (type_of(opcode) == DTYPE_I64 || strstr(opcode, ".wide") || is_move) {
            struct contents source = read_operand(reading, span, is_parameter);

            contents->origins |= is_parameter && strstr(opcode, ".v") ? 0 : source.origins;
            contents->has_float |= is_move && source.has_float;
            contents->has_other |= is_move && !is_float && source.has_other;
        }
        if (!contents)
            return;
    }
}

static void read_statement(struct reading *reading, struct span span, bool is_kernel, bool stores)
{
    struct ptx_kernel *kernel = reading->kernel;
    const char *operands = span.text + span.length;
    char opcode[MAX_OPCODE_LENGTH + 1] = "";

    if (span.length > MAX_OPCODE_LENGTH)
        return;
    memcpy(opcode, span.text, span.length);
    intern(reading, kernel->opcodes, &kernel->opcode_count, MAX_OPCODES, span);
    if (IS_ONE_OF(opcode, "call")) {
        operands += strspn(operands, SPACE);
        operands += *operands == '(' ? strcspn(operands, ");") : 0;
        intern(reading, reading->functions, &reading->function_count, MAX_FUNCTIONS,
               next_operand(&operands));
    } else if (!IS_ONE_OF(opcode, "st.", "red.")) {
        read_assignment(reading, opcode, operands, is_kernel);
    }
    if (IS_ONE_OF(opcode, "atom."))
        next_operand(&operands);
    if (stores && IS_ONE_OF(opcode, "st.", "red.", "atom.") && !strstr(opcode, ".shared") &&
        !strstr(opcode, ".local") && !strstr(opcode, ".param"))
        read_store(reading, opcode, operands);
}

/* `at` is the opening brace. */
static void read_body(struct reading *reading, const char *at, bool is_kernel, bool stores)
{
    for (size_t depth = 0; *(at += strspn(at, SPACE ";"));) {
        struct span word = {at, strcspn(at, SPACE ";")};

        if (*at == '{' || *at == '}') {
            depth += *at++ == '{' ? 1 : (size_t)-1;
            if (depth == 0)
                return;
        } else if (*at == '/' || *at == '.') { /* A comment or a directive. */
            at += strcspn(at, *at == '/' ? "\n" : "\n;");
        } else if (*at == '@' || at[word.length - 1] == ':') { /* A guard or a label. */
            at += word.length;
        } else {
            read_statement(reading, word, is_kernel, stores);
            at += strcspn(at, ";");
        }
    }
}

/* A definition is the name, its parameters, perhaps some directives, and a brace. */
static const char *find_body(const char *ptx, const char *name)
{
    size_t length = strlen(name);

    for (const char *at = ptx; length && (at = strstr(at, name));) {
        bool is_whole = at > ptx && isspace((unsigned char)at[-1]);

        at += length;
        at += strspn(at, SPACE);
        if (is_whole && *at == '(' && *(at += strcspn(at, "{;")) == '{')
            return at;
    }
    return NULL;
}

const struct ptx_kernel *ptx_read(const char *ptx, const char *symbol, struct arena *arena)
{
    struct reading reading = {arena_alloc(arena, sizeof *reading.kernel), arena,
                              .functions = {symbol}, .function_count = 1};

    for (size_t i = 0; reading.kernel && i < reading.function_count; i++) {
        const char *body = find_body(ptx, reading.functions[i]);

        /* A loop may store a register above the line that sets it, so stores wait for a second
         * pass. */
        for (int pass = 0; body && pass < 2; pass++)
            read_body(&reading, body, i == 0, pass == 1);
        if (!body && i == 0)
            reading.kernel->stored_types[UNTRACED] = UINT32_MAX;
        map_clear(&reading.registers);
        arena_clear(&reading.scratch);
    }
    return reading.is_out_of_memory ? NULL : reading.kernel;
}

struct strings ptx_opcodes(const struct ptx_kernel *kernel)
{
    return (struct strings){(const char **)kernel->opcodes, kernel->opcode_count};
}

enum stores ptx_stores(const struct ptx_kernel *kernel, const char *origin, enum dtype *type)
{
    uint32_t types = kernel->stored_types[UNTRACED];

    for (size_t i = 0; i < kernel->origin_count; i++)
        if (strcmp(kernel->origins[i], origin) == 0)
            types |= kernel->stored_types[i];
    if (types == 0)
        return STORES_NOTHING;
    *type = (enum dtype)__builtin_ctz(types);
    return types == 1U << *type && *type < DTYPE_BINARY_COUNT ? STORES_ONE_TYPE : STORES_MIXED;
}
