#include "driver/commands/command.h"
#include "driver/report/publish.h"
#include "driver/report/summary.h"
#include "driver/support/arguments.h"
#include "driver/support/text.h"
#include "driver/verification.h"

static const char *endangered_file(const struct suite *suite, const struct publication *publication)
{
    for (size_t i = 0; i < suite->manifest.count; i++) {
        const struct benchmark *benchmark = &suite->manifest.benchmarks[i];

        for (size_t output = 0; output < benchmark->request_count; output++) {
            const struct request *request = &benchmark->requests[output];

            if (publish_replaces(publication, request->golden))
                return request->golden;
            if (publish_replaces(publication, request->output))
                return request->output;
        }
    }
    return publish_replaces(publication, suite->manifest.path) ? suite->manifest.path : NULL;
}

static int run(int argc, char **argv)
{
    struct suite suite = {0};
    struct publication publication = {0};
    const struct usage usage = {
        "verify MANIFEST [OPTIONS]",
        "Checks every benchmark in a manifest, prints a table, and writes the reports.\n"
        "Exits with the highest of the benchmarks' codes: 0 pass, 1 fail, 2 error.",
        "  simverify verify suite.yaml --outputs run --golden golden\n"
        "  simverify verify suite.yaml --outputs run --golden golden --only 'mri-*' -j 4",
        1,
        1,
        {{"Suite", suite_settings, &suite}, {"Reports", publication_settings, &publication}},
    };
    struct patterns operands;
    struct error error;

    if (arguments_parse(&usage, argc, argv, &operands, &error) != STATUS_OK ||
        publish_prepare(&publication, &error) != STATUS_OK) {
        complain("%s", error.message);
        return VERDICT_ERROR;
    }

    enum status status = suite_open(&suite, operands.items[0], &error);
    const char *endangered = endangered_file(&suite, &publication);
    if (endangered) {
        complain("a report would replace %s; give another --results folder", endangered);
        return VERDICT_ERROR;
    }

    json_t *results = NULL;
    if (status == STATUS_OK)
        status = verification_run(&suite, &results, &error);
    /* Even a bad manifest gets a report, so that an earlier one cannot pass for this run's. */
    return (int)publish(&publication,
                        summary_report(operands.items[0], results ? results : json_array(),
                                       status == STATUS_OK ? NULL : error.message));
}

const struct command verify_command = {"verify", "check every benchmark in a manifest", run};
