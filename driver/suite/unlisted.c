/* A launcher may have run more than the manifest lists, and nobody would see those runs fail. */
#include "driver/suite/suite.h"

#include "driver/system/files.h"
#include "driver/system/permanent.h"

enum {
    MAX_NAMED_RUNS = 3
};

enum status check_all_listed(const struct suite *suite, struct error *error)
{
    const struct manifest *manifest = &suite->unselected;
    struct map *listed = NEW(struct map, 0);
    struct strings unlisted = {0};

    if (!manifest->runs)
        return STATUS_OK;
    for (size_t i = 0; i < manifest->count; i++) {
        const struct benchmark *benchmark = &manifest->benchmarks[i];
        const char *directory = benchmark->directory ? benchmark->directory : benchmark->name;

        *map_named(listed, path_absolute(path_join(suite->outputs, directory))) = benchmark;
    }

    struct strings markers = files_matching(suite->outputs, manifest->runs);
    EACH (marker, markers)
        if (!*map_named(listed, path_absolute(path_folder(*marker))))
            strings_add(&unlisted, path_folder(*marker));

    size_t count = unlisted.count;
    if (count == 0)
        return STATUS_OK;
    unlisted.count = min_u64(count, MAX_NAMED_RUNS);
    return TROUBLE(error,
                   "the manifest lacks %zu run%s, which `simverify init %s --add %s` adds: %s%s",
                   count, PLURAL(count), suite->outputs, manifest->path,
                   strings_joined(unlisted, ", "), count > unlisted.count ? ", ..." : "");
}
