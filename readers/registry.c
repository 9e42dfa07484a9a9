#include "readers/reader.h"

/* One line a format. A benchmark is a row of its suite's table: see suites/suites.h. */
#define READERS(X)                                                                                 \
    X(raw_reader)                                                                                  \
    X(text_reader)                                                                                 \
    X(npy_reader)                                                                                  \
    X(safetensors_reader)                                                                          \
    X(hdf5_reader)

#define DECLARE(name) extern const struct reader name;
#define ADDRESS(name) &(name),

READERS(DECLARE)

extern const struct reader_table parboil_readers, rodinia_readers, pannotia_readers, ispass_readers;

const struct reader *reader_at(size_t position)
{
    static const struct reader *const readers[] = {READERS(ADDRESS)};
    static const struct reader_table *const tables[] = {&parboil_readers, &rodinia_readers,
                                                        &pannotia_readers, &ispass_readers};

    if (position < COUNT_OF(readers))
        return readers[position];
    position -= COUNT_OF(readers);
    for (size_t i = 0; i < COUNT_OF(tables); position -= tables[i++]->count)
        if (position < tables[i]->count)
            return &tables[i]->readers[position];
    return NULL;
}
