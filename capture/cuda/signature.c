#include "capture/cuda/signature.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "capture/file.h"

/* Not every CUDA program links the C++ library, but nvcc needs it, so it is installed. */
char *demangled(const char *symbol)
{
    static char *(*demangle)(const char *symbol, char *room, size_t *size, int *status);

    if (strncmp(symbol, "_Z", 2) != 0)
        return needed(strdup(symbol));
    if (!demangle) {
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
        void *found = library ? dlsym(library, "__cxa_demangle") : NULL;

        memcpy(&demangle, &found, sizeof demangle);
    }

    char *text = demangle ? demangle(symbol, NULL, NULL, NULL) : NULL;
    return text ? text : needed(strdup(symbol));
}

/* The last `wanted` character that is outside all brackets, or NULL. */
static char *last_outside_brackets(char *text, size_t length, char wanted)
{
    for (int depth = 0; length-- > 0;) {
        if (depth == 0 && text[length] == wanted)
            return text + length;
        depth += !!strchr(")>]}", text[length]) - !!strchr("(<[{", text[length]);
    }
    return NULL;
}

/* Cuts "void scale<float>(float*, int)" into its name and its types, which come last one first. */
static const char *split(char *text, const char ***types, size_t *count)
{
    size_t length = strlen(text);
    char *list =
        length && text[length - 1] == ')' ? last_outside_brackets(text, length - 1, '(') : NULL;

    if (!list)
        return text;
    text[length - 1] = *list++ = '\0';
    *types = needed(calloc(length, sizeof **types));
    for (char *comma; (comma = last_outside_brackets(list, strlen(list), ',')); *comma = '\0')
        (*types)[(*count)++] = comma + 1 + (comma[1] == ' ');
    if (*list)
        (*types)[(*count)++] = list;
    return strncmp(text, "void ", 5) == 0 ? text + 5 : text;
}

/* The text after "(" in ".entry SYMBOL(", or NULL. */
static const char *find_parameters(const char *ptx, const char *symbol)
{
    for (const char *at = ptx; at && (at = strstr(at, ".entry"));) {
        at += strlen(".entry");
        at += strspn(at, " \t\n");
        if (strncmp(at, symbol, strlen(symbol)) != 0)
            continue;
        at += strlen(symbol);
        at += strspn(at, " \t\n");
        if (*at == '(')
            return at + 1;
    }
    return NULL;
}

/* For example ".param .u64 name" or ".param .align 8 .b8 name[24]". */
static size_t parameter_size(const char *text, size_t length)
{
    const char *bracket = memchr(text, '[', length);
    size_t count = bracket ? strtoul(bracket + 1, NULL, 10) : 1;

    for (size_t at = 0; at + 2 < length; at++)
        if (text[at] == '.' && strchr("bsuf", text[at + 1]) && isdigit((unsigned char)text[at + 2]))
            return strtoul(text + at + 2, NULL, 10) / 8 * count;
    return 0;
}

static void add_size(struct signature *signature, size_t size)
{
    signature->sizes =
        needed(reallocarray(signature->sizes, signature->argument_count + 1, sizeof size));
    signature->sizes[signature->argument_count++] = size;
}

struct signature signature_of(const char *symbol, const char *ptx)
{
    struct signature signature = {0};
    const char **types = NULL, *parameters = find_parameters(ptx, symbol);
    size_t type_count = 0;
    char *text = demangled(symbol);
    const char *name = split(text, &types, &type_count);

    for (const char *at = parameters; at; at = *at == ',' ? at + 1 : NULL) {
        size_t length = strcspn(at, ",)");

        if (memmem(at, length, ".param", strlen(".param")))
            add_size(&signature, parameter_size(at, length));
        at += length;
    }
    /* Without PTX, only plain pointers have a size that we know. */
    for (size_t i = type_count; !parameters && i-- > 0;)
        add_size(&signature, types[i][0] && strchr(types[i], '\0')[-1] == '*' ? sizeof(void *) : 0);

    FILE *out = needed(open_memstream(&signature.strings, &signature.strings_size));
    fprintf(out, "%s%c%s%c", symbol, 0, name, 0);
    for (size_t i = 0; i < signature.argument_count; i++)
        fprintf(out, "%c%s%c", 0,
                type_count == signature.argument_count ? types[type_count - 1 - i] : "", 0);
    fclose(out);
    free(types);
    free(text);
    return signature;
}
