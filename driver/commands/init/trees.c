#include "driver/commands/init/trees.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "driver/system/files.h"
#include "driver/system/permanent.h"

struct strings list_folder(struct draft *draft, const char *folder, bool wants_folders)
{
    struct strings names = {0};
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);

    if (count < 0 && errno != ENOENT && errno != ENOTDIR)
        draft_unplaced(draft, folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;

        if (name[0] != '.' && is_folder(path_join(folder, name)) == wants_folders)
            strings_add(&names, permanent_printf("%s", name));
        free(entries[i]);
    }
    free(entries);
    return names;
}
