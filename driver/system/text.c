#include "driver/system/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "compare/model/shape.h"
#include "driver/system/permanent.h"

/* Reports are UTF-8 whatever the user's locale is. Returns the locale to go back to. */
static locale_t use_utf8(void)
{
    static locale_t utf8;

    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return uselocale(utf8);
}

/* Also those that reorder a line, and the two that XML forbids. */
static bool is_control(wchar_t symbol)
{
    return symbol < ' ' || (symbol >= 0x7F && symbol < 0xA0) ||
           (symbol >= 0x2028 && symbol <= 0x202E) || (symbol >= 0x2066 && symbol <= 0x2069) ||
           symbol == 0xFFFE || symbol == 0xFFFF;
}

static char *escape(const char *text, bool keep_controls, bool keep_layout, int *width)
{
    size_t left = strlen(text);
    char *escaped = must(malloc(4 * left + 1)), *to = escaped;
    locale_t previous = use_utf8();

    for (*width = 0; left > 0;) {
        wchar_t symbol = (unsigned char)*text;
        size_t length = symbol < 0x80 ? 1 : mbrtowc(&symbol, text, left, &(mbstate_t){0});
        bool is_kept = keep_controls || (keep_layout && (symbol == '\n' || symbol == '\t'));

        if (length > left || symbol > 0x10FFFF || (is_control(symbol) && !is_kept)) {
            to += sprintf(to, "\\x%02x", (unsigned char)*text);
            *width += 4;
            length = 1;
        } else {
            to = mempcpy(to, text, length);
            *width += abs(wcwidth(symbol));
        }
        text += length;
        left -= length;
    }
    *to = '\0';
    uselocale(previous);
    return escaped;
}

char *text_escaped(const char *text, bool keep_controls)
{
    int width;

    return escape(text, keep_controls, false, &width);
}

int text_width(const char *text)
{
    int width;

    free(escape(text, false, false, &width));
    return width;
}

void put_text(FILE *out, const char *text)
{
    char *escaped = text_escaped(text, false);

    fputs(escaped, out);
    free(escaped);
}

void put_markup(FILE *out, const char *text)
{
    int width;
    char *escaped = escape(text ? text : "", false, true, &width);

    for (const char *at = escaped; *at; at++) {
        if (strchr("&<>\"'", *at))
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
    free(escaped);
}

const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE])
{
    if (count < 1000) {
        snprintf(text, COUNT_TEXT_SIZE, "%" PRIu64, count);
    } else {
        count_text(count / 1000, text);
        append(text, COUNT_TEXT_SIZE, ",%03" PRIu64, count % 1000);
    }
    return text;
}

void complain(const char *format, ...)
{
    char message[2 * MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fputs("simverify: ", stderr);
    put_text(stderr, message);
    fputc('\n', stderr);
}
