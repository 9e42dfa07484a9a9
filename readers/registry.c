#include "readers/reader.h"

/* One line a reader. `simverify readers` lists them in this order. */
#define READERS(X)                                                                                 \
    X(raw_reader)                                                                                  \
    X(text_reader)                                                                                 \
    X(npy_reader)                                                                                  \
    X(safetensors_reader)                                                                          \
    X(hdf5_reader)                                                                                 \
    X(parboil_bfs)                                                                                 \
    X(parboil_cp)                                                                                  \
    X(parboil_cutcp)                                                                               \
    X(parboil_fft)                                                                                 \
    X(parboil_histo)                                                                               \
    X(parboil_lbm)                                                                                 \
    X(parboil_mri_fhd)                                                                             \
    X(parboil_mri_gridding)                                                                        \
    X(parboil_mri_q)                                                                               \
    X(parboil_pns)                                                                                 \
    X(parboil_rpes)                                                                                \
    X(parboil_sad)                                                                                 \
    X(parboil_sgemm)                                                                               \
    X(parboil_spmv)                                                                                \
    X(parboil_stencil)                                                                             \
    X(parboil_tpacf)

#define DECLARE(name) extern const struct reader name;
#define ADDRESS(name) &(name),

READERS(DECLARE)

extern const struct reader_table rodinia_readers, pannotia_readers, ispass_readers;

const struct reader *reader_at(size_t position)
{
    static const struct reader *const readers[] = {READERS(ADDRESS)};
    static const struct reader_table *const tables[] = {&rodinia_readers, &pannotia_readers,
                                                        &ispass_readers};

    if (position < COUNT_OF(readers))
        return readers[position];
    position -= COUNT_OF(readers);
    for (size_t i = 0; i < COUNT_OF(tables); position -= tables[i++]->count)
        if (position < tables[i]->count)
            return &tables[i]->readers[position];
    return NULL;
}
