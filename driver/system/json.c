#include "driver/system/json.h"

#include <math.h>
#include <string.h>

#include "driver/system/files.h"
#include "driver/system/text.h"

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);

    if (!string) {
        char *escaped = text_escaped(text, true);

        string = json_string(escaped);
        free(escaped);
    }
    return string;
}

void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(text));
}

void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key,
                        count <= INT64_MAX ? json_integer((json_int_t)count)
                                           : json_real((double)count));
}

void set_real(json_t *object, const char *key, long double value)
{
    double rounded = (double)value;

    json_object_set_new(object, key,
                        isfinite(rounded) ? json_real(rounded)
                                          : json_string(isnan(rounded) ? "nan"
                                                        : rounded < 0  ? "-inf"
                                                                       : "inf"));
}

void set_verdict(json_t *object, enum verdict verdict, const char *reason)
{
    set_text(object, "verdict", verdict_names[verdict]);
    if (verdict != VERDICT_PASS)
        set_text(object, "reason", reason);
}

json_t *list_at(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

const char *get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

uint64_t get_count(const json_t *object, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(object, key));

    return count > 0 ? (uint64_t)count : 0;
}

double get_real(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return json_is_string(value) ? strtod(json_string_value(value), NULL)
                                 : json_number_value(value);
}

bool get_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

enum verdict get_verdict(const json_t *object)
{
    enum verdict verdict = VERDICT_PASS;

    while (verdict < VERDICT_ERROR &&
           strcmp(get_text(object, "verdict"), verdict_names[verdict]) != 0)
        verdict++;
    return verdict;
}

json_t *json_document(json_t *body)
{
    json_t *document = json_pack("{s:i}", "version", REPORT_VERSION);

    json_object_update(document, body);
    json_decref(body);
    return document;
}

void json_write(FILE *out, const void *document)
{
    json_dumpf(document, out, JSON_INDENT(1));
    fputc('\n', out);
}

enum status json_save(const json_t *document, const char *path, struct error *error)
{
    return file_save(path, json_write, document, error);
}
