#include "driver/commands/command.h"
#include "driver/options/arguments.h"
#include "driver/system/terminal.h"
#include "driver/system/text.h"
#include "readers/reader.h"

static int run(int argc, char **argv)
{
    const struct usage usage = {
        "readers [GLOB]",
        "Lists the readers, with the tolerance that each uses when none is given.",
        "  simverify readers\n  simverify readers 'parboil/*'",
        .max_operands = 1,
    };
    const struct reader *reader;
    struct strings operands;
    struct error error;

    if (arguments_parse(&usage, argc, argv, &operands, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }

    json_t *rows = json_array();
    TABLE_ROW(rows, "reader", "reads", "default tolerance");
    for (size_t i = 0; (reader = reader_at(i)); i++) {
        char rule[RULE_TEXT_SIZE];

        rule_format(&reader->rule, rule);
        if (operands.count == 0 || pattern_matches(operands.items[0], reader->name))
            TABLE_ROW(rows, reader->name, reader->summary, rule);
    }
    if (json_array_size(rows) == 1) {
        json_decref(rows);
        complain("\"%s\" matches no reader", operands.items[0]);
        return VERDICT_ERROR;
    }
    put_table(stdout, 0, "lll", rows);
    return VERDICT_PASS;
}

const struct command readers_command = {"readers",
                                        "list the formats and benchmarks that can be read", run};
