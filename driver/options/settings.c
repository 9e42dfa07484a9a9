#include "driver/options/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "driver/system/permanent.h"

SETTER(to_text)
{
    (void)target;
    *(const char **)slot = text;
    return text[0] ? STATUS_OK : TROUBLE(error, "the value is empty");
}

SETTER(to_switch)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};

    (void)target;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *(bool *)slot = i % 2;
            return STATUS_OK;
        }
    }
    return TROUBLE(error, "expected true or false, found \"%s\"", text);
}

SETTER(to_strings)
{
    struct strings *list = slot;

    if (list->count == MAX_REPEATS)
        return TROUBLE(error, "there are more than the limit of %d", MAX_REPEATS);
    return to_text(target, PERMANENT_PUSH(list->items, list->count), text, error);
}

SETTER(to_amount)
{
    char *end;
    double amount = strtod(text, &end);

    (void)target;
    if (end == text || end[strspn(end, " ")] || strpbrk(text, "xX") || !isfinite(amount) ||
        amount < 0)
        return TROUBLE(error, "expected a finite number that is not negative, found \"%s\"%s", text,
                       *end == ','
                           ? "; write the decimal point as \".\", and no thousands separator"
                       : *end == '%' ? "; write 1% as 0.01"
                                     : "");
    *(double *)slot = fabs(amount);
    return STATUS_OK;
}

enum status parse_whole(const char *text, double *number, struct error *error)
{
    if (to_amount(NULL, number, text, error) != STATUS_OK || *number != floor(*number) ||
        *number > 0x1p53)
        return TROUBLE(error, "expected a whole number from 0 to 2^53, found \"%s\"", text);
    return STATUS_OK;
}

SETTER(to_positive)
{
    double number;

    (void)target;
    if (parse_whole(text, &number, error) != STATUS_OK || number < 1 || number > 1e6)
        return TROUBLE(error, "expected a whole number from 1 to 1000000, found \"%s\"", text);
    *(int *)slot = (int)number;
    return STATUS_OK;
}

const struct setting *setting_find(const struct setting *table, const char *key)
{
    for (; table->key; table++)
        if (strcmp(table->key, key) == 0)
            return table;
    return NULL;
}

enum status setting_apply(const struct setting *setting, void *target, const char *label,
                          const char *text, struct error *error)
{
    if (setting->set(target, (char *)target + setting->offset, text, error) != STATUS_OK)
        return TROUBLE(error, "%s: %s", label, error->message);
    return STATUS_OK;
}

bool setting_is_given(const struct setting *setting, const void *target)
{
    const void *slot = (const char *)target + setting->offset;

    if (!setting->value_name)
        return *(const bool *)slot;
    if (setting->list == LIST_REPEATS)
        return ((const struct strings *)slot)->count > 0;
    return *(const char *const *)slot != NULL;
}

const char *setting_flag(const struct setting *setting)
{
    char *flag = permanent_printf("--%s", setting->key);

    for (char *at = flag; (at = strchr(at, '_'));)
        *at = '-';
    return flag;
}
