/* Opens two files with a reader, waits for a line of input, then compares them. */
#include <stdio.h>

#include "compare/compare.h"
#include "readers/reader.h"

int main(int argc, char **argv)
{
    struct source *sources[2] = {NULL, NULL};
    struct engine engine = engine_default();
    struct file_result comparison = {.verdict = VERDICT_ERROR};
    struct error error;

    for (int side = 0; side < 2 && argc == 4; side++)
        reader_open(argv[2 + side], &(struct read_options){reader_find(argv[1])}, &sources[side],
                    &error);
    if (sources[0] && sources[1]) {
        puts("opened");
        fflush(stdout);
        getchar();
        compare_sources(sources[0], sources[1], &(struct policy){0}, &engine, NULL, &comparison);
        puts(comparison.reason);
    }
    source_close(sources[0]);
    source_close(sources[1]);
    return (int)comparison.verdict;
}
