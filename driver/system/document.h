/* Reads back a JSON document that simverify saved. */
#ifndef DRIVER_SYSTEM_DOCUMENT_H
#define DRIVER_SYSTEM_DOCUMENT_H

#include "driver/system/json.h"

/* `kind` names it in messages, as in "a lock file". `*document` is NULL unless this succeeds. */
enum status document_load(const char *path, const char *kind, json_t **document,
                          struct error *error);

#endif
