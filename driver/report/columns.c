/* The figures that follow a benchmark's name and verdict, on the terminal and on the page. */
#include "driver/report/words.h"

static const char *values(const struct benchmark_report *benchmark)
{
    return benchmark->has_outputs ? count_cell(benchmark->compared) : NULL;
}

static const char *wrong(const struct benchmark_report *benchmark)
{
    return benchmark->has_outputs ? count_cell(benchmark->mismatches) : NULL;
}

static const char *tolerance_used(const struct benchmark_report *benchmark)
{
    return benchmark->has_values ? share_cell(benchmark->tolerance_used) : NULL;
}

static const char *cycles(const struct benchmark_report *benchmark)
{
    const struct log_report *log = benchmark->log;

    return log && log->has_cycles ? count_cell(log->cycles) : NULL;
}

static const char *ipc(const struct benchmark_report *benchmark)
{
    const struct log_report *log = benchmark->log;

    return log && log->has_statistics ? real_cell(log->ipc) : NULL;
}

static const char *run_time(const struct benchmark_report *benchmark)
{
    return benchmark->has_record ? permanent_printf("%.1f s", benchmark->run_seconds) : NULL;
}

static const struct column columns[] = {
    {"values", values},
    {"wrong", wrong},
    {"tolerance used", tolerance_used},
    {"cycles", cycles, .is_page_only = true},
    {"IPC", ipc, .is_page_only = true},
    {"ran for", run_time, .is_page_only = true},
};

static bool applies(const struct column *column, const struct suite_report *suite)
{
    EACH (benchmark, suite->benchmarks)
        if (column->cell(benchmark))
            return true;
    return false;
}

const struct column *columns_for(const struct suite_report *suite, bool is_page)
{
    struct column *chosen = permanent_array(COUNT_OF(columns) + 1, sizeof *chosen), *next = chosen;

    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if ((is_page || !columns[i].is_page_only) && applies(&columns[i], suite))
            *next++ = columns[i];
    return chosen;
}
