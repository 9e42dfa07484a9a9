/* Every result is a JSON document, and every report is printed from one. */
#ifndef DRIVER_SYSTEM_JSON_H
#define DRIVER_SYSTEM_JSON_H

#include <jansson.h>

#include "compare/compare.h"

/* The "version" of every document. */
enum {
    REPORT_VERSION = 1
};

/* Invalid UTF-8 becomes \xNN. */
json_t *json_text(const char *text);

void set_text(json_t *object, const char *key, const char *text); /* Skips NULL. */
void set_count(json_t *object, const char *key, uint64_t count);
void set_real(json_t *object, const char *key, long double value); /* "inf" if it is not finite. */

/* `reason` is left out of a pass. */
void set_verdict(json_t *object, enum verdict verdict, const char *reason);

/* The array under `key`, added if there is none. */
json_t *list_at(json_t *object, const char *key);

/* For a key that is absent or of another type: "", 0, 0, false and VERDICT_ERROR. */
const char *get_text(const json_t *object, const char *key);
uint64_t get_count(const json_t *object, const char *key);
double get_real(const json_t *object, const char *key);
bool get_flag(const json_t *object, const char *key);
enum verdict get_verdict(const json_t *object);

/* A new object with "version" first, then the members of `body`, which it takes. */
json_t *json_document(json_t *body);

/* For file_save. `document` is a json_t. */
void json_write(FILE *out, const void *document);

/* Writes atomically, or to standard output if `path` is "-". */
enum status json_save(const json_t *document, const char *path, struct error *error);

#endif
