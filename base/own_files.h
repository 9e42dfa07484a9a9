/* The names of what simverify keeps among goldens and outputs. None of it is a result. */
#ifndef BASE_OWN_FILES_H
#define BASE_OWN_FILES_H

#include <stdbool.h>
#include <string.h>

#define EARLIER_FOLDER "simverify-earlier"
#define RECORD_FOLDER "simverify-runs"
#define LOCK_NAME "simverify.lock"
#define DRAFT_PREFIX ".simverify-"

static inline bool is_own_file(const char *name)
{
    return strcmp(name, EARLIER_FOLDER) == 0 || strcmp(name, RECORD_FOLDER) == 0 ||
           strcmp(name, LOCK_NAME) == 0 || strncmp(name, DRAFT_PREFIX, strlen(DRAFT_PREFIX)) == 0;
}

#endif
