#include "capture/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture/file.h"

#define OWN_PROGRAM "/proc/self/exe"

any_function *loader_find(const char *name)
{
    /* A runtime that came in with a plugin, as in Python, is outside the global search. */
    static const char *const runtimes[] = {"libcudart.so.13", "libcudart.so.12",
                                           "libcudart.so.11.0", "libcudart.so", "libOpenCL.so.1"};
    void *found = dlsym(RTLD_NEXT, name);
    any_function *function;

    for (size_t i = 0; !found && i < COUNT_OF(runtimes); i++) {
        void *runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);

        found = runtime ? dlsym(runtime, name) : NULL;
    }
    if (!found)
        refuse("the runtime has no %s", name);
    memcpy(&function, &found, sizeof function);
    return function;
}

bool loader_is_inside(const char *name, const void *caller)
{
    any_function *function = loader_find(name);
    Dl_info runtime, calling;
    void *address;

    memcpy(&address, &function, sizeof address);
    return dladdr(address, &runtime) && dladdr(caller, &calling) &&
           runtime.dli_fbase == calling.dli_fbase;
}

/* Whether the section is a string table that holds `text`. */
static bool has_string(const char *file, size_t size, const ElfW(Shdr) * table, const char *text)
{
    return table->sh_offset <= size && table->sh_size <= size - table->sh_offset &&
           memmem(file + table->sh_offset, table->sh_size, text, strlen(text) + 1);
}

/* Such a file holds kernels, but does not import the call that registers them. */
static bool image_has_own_runtime(const char *file, size_t size)
{
    const ElfW(Ehdr) *header = (const void *)file;

    if (size < sizeof *header || header->e_shoff > size || header->e_shstrndx >= header->e_shnum ||
        header->e_shnum > (size - header->e_shoff) / sizeof(ElfW(Shdr)))
        return false;

    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
    for (size_t i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_type == SHT_DYNSYM && sections[i].sh_link < header->e_shnum &&
            has_string(file, size, &sections[sections[i].sh_link], "__cudaRegisterFatBinary"))
            return false;
    return has_string(file, size, &sections[header->e_shstrndx], ".nv_fatbin");
}

static bool has_own_runtime(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    bool found = false;

    if (descriptor < 0)
        return false;
    if (fstat(descriptor, &status) == 0) {
        size_t size = (size_t)status.st_size;
        void *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);

        if (file != MAP_FAILED) {
            found = image_has_own_runtime(file, size);
            munmap(file, size);
        }
    }
    close(descriptor);
    return found;
}

struct search {
    unsigned long long loads_seen;
    const char *found;
};

static int look_at_object(struct dl_phdr_info *object, size_t size, void *context)
{
    struct search *search = context;
    const char *name = basename(object->dlpi_name);

    (void)size;
    if (!name[0]) { /* The program itself comes first. */
        bool is_unchanged = search->loads_seen == object->dlpi_adds;

        search->loads_seen = object->dlpi_adds;
        return is_unchanged;
    }
    /* The driver's own kernels do no work of the program's. */
    if (strncmp(name, "libcuda.so", 10) != 0 && strncmp(name, "libnvidia-", 10) != 0 &&
        has_own_runtime(object->dlpi_name))
        search->found = needed(strdup(name));
    return search->found != NULL;
}

const char *loader_hidden_runtime(void)
{
    static struct search search;

    if (!search.found)
        dl_iterate_phdr(look_at_object, &search);
    return search.found;
}

/* The `oclgrind` command preloads its runtime before us, where it would get every call. */
static void restart_before_oclgrind(char **argv)
{
    const char *preloads = getenv("LD_PRELOAD");
    const char *oclgrind = preloads ? strstr(preloads, "liboclgrind-rt") : NULL;
    char program[PATH_MAX] = "", *reordered;
    Dl_info self;

    if (!oclgrind || !dladdr(settings(), &self) || !strstr(oclgrind, self.dli_fname) ||
        strncmp(preloads, self.dli_fname, strlen(self.dli_fname)) == 0)
        return;
    if (asprintf(&reordered, "%s:%s", self.dli_fname, preloads) >= 0 &&
        setenv("LD_PRELOAD", reordered, 1) == 0 &&
        readlink(OWN_PROGRAM, program, sizeof program - 1) > 0)
        execv(program, argv);
    refuse("%s cannot be restarted with the capture library before Oclgrind's", argv[0]);
}

/* The C library hands constructors the arguments of main. */
__attribute__((constructor)) static void check_program(int argc, char **argv)
{
    (void)argc;
    if (!settings()->path)
        return;
    if (has_own_runtime(OWN_PROGRAM))
        refuse("%s has the CUDA runtime linked statically, which hides its calls; link it with "
               "`nvcc -cudart shared`",
               program_invocation_short_name);
    restart_before_oclgrind(argv);
}
