#include <strings.h>

#include "readers/reader.h"
#include "readers/suites/programs.h"

extern const struct reader raw_reader, text_reader, npy_reader, npz_reader, torch_reader,
    pnm_reader, safetensors_reader, hdf5_reader, capture_reader;
extern const struct reader_table parboil_readers, rodinia_readers, pannotia_readers, ispass_readers;
extern const struct benchmark_suite parboil_suite, rodinia_3_1_suite, rodinia_2_0_ft_suite,
    pannotia_suite, polybench_suite, ispass_suite, other_programs;

#define FORMAT(reader) (&(const struct reader_table){&(reader), 1})

/* `simverify readers` keeps this order. A benchmark is a row of its suite's table in suites/. */
static const struct reader_table *const tables[] = {
    FORMAT(raw_reader),
    FORMAT(text_reader),
    FORMAT(npy_reader),
    FORMAT(npz_reader),
    FORMAT(torch_reader),
    FORMAT(safetensors_reader),
    FORMAT(pnm_reader),
    FORMAT(hdf5_reader),
    FORMAT(capture_reader),
    /* The suites. */
    &parboil_readers,
    &rodinia_readers,
    &pannotia_readers,
    &ispass_readers,
};

const struct reader *reader_at(size_t position)
{
    for (size_t i = 0; i < COUNT_OF(tables); position -= tables[i++]->count)
        if (position < tables[i]->count)
            return &tables[i]->readers[position];
    return NULL;
}

const struct reader *reader_find(const char *name)
{
    const struct reader *reader;

    for (size_t i = 0; (reader = reader_at(i)); i++)
        if (strcasecmp(reader->name, name) == 0)
            break;
    return reader;
}

const struct benchmark_suite *benchmark_suite_at(size_t position)
{
    static const struct benchmark_suite *const suites[] = {
        &parboil_suite,   &rodinia_3_1_suite, &rodinia_2_0_ft_suite, &pannotia_suite,
        &polybench_suite, &ispass_suite,      &other_programs,
    };

    return position < COUNT_OF(suites) ? suites[position] : NULL;
}
