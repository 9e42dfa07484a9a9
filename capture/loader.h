/* What the dynamic loader knows: the functions that we wrap, and what else is in the process. */
#ifndef CAPTURE_LOADER_H
#define CAPTURE_LOADER_H

#include <stdbool.h>

typedef void any_function(void);

/* The runtime's function of this name. Refuses if there is none. */
any_function *loader_find(const char *name);

/* The same, with the type of our own declaration of `like`. */
#define REAL_NAMED(like, name) ((__typeof__(&(like)))loader_find(name))
#define REAL(function) REAL_NAMED(function, #function)

/* Whether the code at `caller` is in the library that defines the function. */
bool loader_is_inside(const char *name, const void *caller);

/* Defines a function that the library exports. */
#define WRAPPER(type, name, ...)                                                                   \
    __attribute__((visibility("default"))) type name(__VA_ARGS__);                                 \
    type name(__VA_ARGS__)

/* Defines one that ends the program. Since it never returns, its signature does not matter. */
#define REFUSED(name, what)                                                                        \
    WRAPPER(void, name, void)                                                                      \
    {                                                                                              \
        refuse("%s is called, and %s cannot be recorded", #name, what);                            \
    }

/* The name of a loaded library, such as cuBLAS, that has a CUDA runtime of its own. Or NULL. */
const char *loader_hidden_runtime(void);

#endif
