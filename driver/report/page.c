#include "driver/report/page.h"

#include "driver/system/text.h"

/* The assembler puts the style sheet into the program. */
__asm__(".pushsection .rodata\n"
        ".globl page_style\n"
        ".hidden page_style\n"
        "page_style:\n"
        ".incbin \"driver/report/page.css\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_style[];

void page_begin(FILE *out, const char *title)
{
    fputs("<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
          "<meta http-equiv=Content-Security-Policy "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
          out);
    page_text(out, "<title>simverify: ", title, "</title>\n");
    fprintf(out, "<style>\n%s</style>\n", page_style);
}

void page_text(FILE *out, const char *before, const char *text, const char *after)
{
    if (!text || !text[0])
        return;
    fputs(before, out);
    put_markup(out, text);
    fputs(after, out);
}

void page_verdict(FILE *out, const struct benchmark_report *benchmark)
{
    static const char *const symbols[] = {"&#10003;", "&#10007;", "!"};
    enum verdict verdict = benchmark->judgement.verdict;

    fprintf(out, "<span class=%s>%s %s</span>",
            is_known_failure(benchmark) ? "known" : verdict_names[verdict], symbols[verdict],
            verdict_word(benchmark));
}

void page_command(FILE *out, const char *label, const char *command)
{
    if (!command)
        return;
    page_text(out, "<label class=dim>", label, "");
    page_text(out, "<textarea readonly spellcheck=false>", command, "</textarea>");
    fputs("</label>\n", out);
}

void page_table(FILE *out, const char *alignment, struct table table)
{
    fputs("<div class=scroll><table>\n", out);
    EACH (row, table) {
        fputs("<tr>", out);
        for (size_t column = 0; alignment[column]; column++) {
            fprintf(out, "<t%c%s>", row == table.items ? 'h' : 'd',
                    alignment[column] == 'r'   ? " class=r"
                    : alignment[column] == 'n' ? " class=name"
                                               : "");
            page_text(out, "", column < row->count ? row->items[column] : NULL, "");
        }
        fputc('\n', out);
    }
    fputs("</table></div>\n", out);
}
