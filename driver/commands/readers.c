#include "driver/commands/command.h"
#include "driver/system/permanent.h"
#include "driver/system/terminal.h"
#include "readers/reader.h"

static enum status work(struct task *task, struct error *error)
{
    const char *pattern = task->operands.count ? task->operands.items[0] : NULL;
    const struct reader *reader;
    struct table rows = {0};

    TABLE_ROW(&rows, "reader", "reads", "default tolerance");
    for (size_t i = 0; (reader = reader_at(i)); i++) {
        char rule[RULE_TEXT_SIZE];

        rule_format(&reader->rule, rule);
        if (!pattern || pattern_matches(pattern, reader->name))
            TABLE_ROW(&rows, reader->name, reader->summary, permanent_text(rule));
    }
    if (rows.count == 1)
        return TROUBLE(error, "\"%s\" matches no reader", pattern);
    put_table(stdout, 0, "lll", rows);
    return STATUS_OK;
}

static int run(int argc, char **argv)
{
    const struct usage usage = {
        "readers [GLOB]",
        "Lists the readers, with the tolerance that each uses when none is given.",
        "  simverify readers\n  simverify readers 'parboil/*'",
        .max_operands = 1,
    };

    return task_run(&(struct task){&(struct judgement){0}, .work = work}, &usage, argc, argv);
}

const struct command readers_command = {"readers",
                                        "list the formats and benchmarks that can be read", run};
