#include "driver/options/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "driver/options/spelling.h"
#include "driver/system/permanent.h"
#include "driver/system/text.h"

enum {
    HELP_COLUMN = 26
};

static void print_help(const struct usage *usage)
{
    printf("Usage: simverify %s\n\n%s\n", usage->synopsis, usage->description);
    for (size_t i = 0; i < MAX_OPTION_GROUPS && usage->groups[i].settings; i++) {
        if (usage->groups[i].title)
            printf("\n%s:\n", usage->groups[i].title);
        for (const struct setting *setting = usage->groups[i].settings; setting->key; setting++) {
            int width = setting->letter ? printf("  -%c, ", setting->letter) : printf("  ");

            width += printf("%s %s", setting_flag(setting),
                            setting->value_name ? setting->value_name : "");
            printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", setting->help);
        }
    }
    printf("\nExamples:\n%s\n", usage->examples);
}

/* A second value would leave the first without effect. */
static enum status check_repeat(struct map *given, const struct setting *setting, const char *value,
                                struct error *error)
{
    const char *flag = setting_flag(setting);
    const void **earlier = map_named(given, flag);

    if (*earlier && strcmp(*earlier, value) != 0 && setting->set != to_strings &&
        setting->list != LIST_REPEATS && setting->list != LIST_LAST_WINS)
        return TROUBLE(error, "%s takes one value, but is given \"%s\" and \"%s\"", flag,
                       (const char *)*earlier, value);
    *earlier = value;
    return STATUS_OK;
}

/* `*position` moves past a value that the option takes from the next argument. */
static enum status parse_option(const struct usage *usage, struct map *given, unsigned *groups,
                                int argc, char **argv, int *position, struct error *error)
{
    const char *argument = argv[*position];
    bool is_long = argument[1] == '-';
    size_t length = is_long ? strcspn(argument, "=") : 2;
    const char *flag = permanent_printf("%.*s", (int)length, argument);
    const char *value = argument[length] ? argument + length + is_long : NULL;
    struct suggestion nearest = {flag, "--help", SIZE_MAX};

    for (size_t i = 0; i < MAX_OPTION_GROUPS && usage->groups[i].settings; i++) {
        for (const struct setting *setting = usage->groups[i].settings; setting->key; setting++) {
            const char *own = setting_flag(setting);

            suggestion_offer(&nearest, own);
            if (is_long ? strcmp(flag, own) != 0 : flag[1] != setting->letter)
                continue;
            if (!value && setting->value_name && *position + 1 == argc)
                return TROUBLE(error, "%s needs a value: %s", flag, setting->value_name);
            if (!value)
                value = setting->value_name ? argv[++*position] : "true";
            *groups |= 1U << i;
            TRY(check_repeat(given, setting, value, error));
            return setting_apply(setting, usage->groups[i].target, flag, value, error);
        }
    }
    return TROUBLE(error, "unknown option %s; did you mean %s?", flag,
                   is_long ? nearest.best : "--help");
}

enum status arguments_parse(const struct usage *usage, int argc, char **argv,
                            struct strings *operands, unsigned *groups, struct error *error)
{
    enum status status = STATUS_OK;
    struct map *given = NEW(struct map, 0);
    bool options_ended = false;

    *operands = (struct strings){0};
    for (int position = 1; position < argc; position++) {
        const char *argument = argv[position];
        struct error later;

        if (options_ended || argument[0] != '-' || !argument[1]) {
            strings_add(operands, argument);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_help(usage);
            exit(EXIT_SUCCESS);
        } else if (parse_option(usage, given, groups, argc, argv, &position,
                                status == STATUS_OK ? error : &later) != STATUS_OK) {
            status = STATUS_TROUBLE;
        }
    }
    TRY(status);
    if (operands->count < usage->min_operands || operands->count > usage->max_operands)
        return TROUBLE(error, "too %s arguments; usage: simverify %s",
                       operands->count < usage->min_operands ? "few" : "many", usage->synopsis);
    return STATUS_OK;
}
