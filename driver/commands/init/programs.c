#include "driver/commands/init/programs.h"

#include <fnmatch.h>
#include <string.h>

#include "base/status.h"

#define FT "-rodinia?2.0-ft"
#define RODINIA "-rodinia*"
#define ISPASS "ispass*-"
#define PANNOTIA "?(pannotia-)"

/* The first that matches. */
static const struct program programs[] = {
    {"backprop" FT, "rodinia/backprop", "result.txt"},
    {"hotspot" FT, "rodinia/hotspot", "output_pyramid.dat"},
    {"kmeans" FT, "rodinia/kmeans", "result.txt"},
    {"lud" FT},
    {"nn" FT, "rodinia/nn", "result.txt"},
    {"pathfinder" FT, "rodinia/pathfinder", "result.txt"},
    {"srad?(_v2)" FT},

    {"b+tree" RODINIA, "rodinia/b+tree", "output.txt"},
    {"backprop" RODINIA, .silent = "it has no result and no check"},
    {"bfs" RODINIA, "rodinia/bfs", "result.txt"},
    {"cfd" RODINIA, "rodinia/cfd", "density momentum density_energy"},
    {"dwt2d" RODINIA, "rodinia/dwt2d", "*.r *.g *.b"},
    {"gaussian" RODINIA, "rodinia/gaussian"},
    {"heartwall" RODINIA, "rodinia/heartwall", "result.txt"},
    {"hotspot" RODINIA, "rodinia/hotspot", "output.out", true},
    {"hotspot3D" RODINIA, "rodinia/hotspot3D", "output.out", true},
    {"huffman" RODINIA},
    {"hybridsort" RODINIA},
    {"kmeans" RODINIA, "rodinia/kmeans"},
    {"lavaMD" RODINIA, "rodinia/lavaMD", "result.txt"},
    {"leukocyte" RODINIA, "rodinia/leukocyte", "result.txt"},
    {"lud" RODINIA, .silent = "its check (-v) prints nothing on success"},
    {"mummergpu" RODINIA, "rodinia/mummergpu"},
    {"myocyte" RODINIA, "rodinia/myocyte", "output.txt"},
    {"nn" RODINIA, "rodinia/nn"},
    {"nw" RODINIA, "rodinia/nw", "result.txt"},
    {"particlefilter*" RODINIA, "rodinia/particlefilter"},
    {"pathfinder" RODINIA, "rodinia/pathfinder"},
    {"srad_v1" RODINIA, "rodinia/srad_v1", "image_out.pgm"},
    {"srad_v2" RODINIA, "rodinia/srad_v2"},
    {"streamcluster" RODINIA, "rodinia/streamcluster", "output.txt", true},

    {"polybench-*"},

    {ISPASS "AES", "ispass/AES", "output_*.dat"},
    {ISPASS "BFS", "ispass/BFS", "result.txt"},
    {ISPASS "CP", "ispass/CP", "ref.txt", true},
    {ISPASS "DG", "ispass/DG"},
    {ISPASS "LIB", "ispass/LIB"},
    {ISPASS "LPS", "ispass/LPS"},
    {ISPASS "MUM", "ispass/MUM"},
    {ISPASS "NN", "ispass/NN", "out.res"},
    {ISPASS "NQU", "ispass/NQU"},
    {ISPASS "RAY", "ispass/RAY"},
    {ISPASS "STO"},
    {ISPASS "WP", "ispass/WP", "snap_gpu_*"},

    {PANNOTIA "bc", "pannotia/bc", "result.out"},
    {PANNOTIA "color?(_max|_maxmin)", "pannotia/color", "result.out"},
    {PANNOTIA "mis", "pannotia/mis", "result.out"},
    {PANNOTIA "pagerank?(_spmv)", "pannotia/pagerank", "result.out"},
    {PANNOTIA "sssp?(_csr|_ell)", "pannotia/sssp", "result.out"},

    {"parboil-bfs", "parboil/bfs", "bfs-NY.out", true},
    {"parboil-cutcp", "parboil/cutcp", "lattice.dat", true},
    {"parboil-histo", "parboil/histo", "ref.bmp", true},
    {"parboil-lbm", "parboil/lbm", "reference.dat", true},
    {"parboil-mri-gridding", "parboil/mri-gridding", "output.txt", true},
    {"parboil-mri-q", "parboil/mri-q", "32_32_32_dataset.out", true},
    {"parboil-sad", "parboil/sad", "out.bin", true},
    {"parboil-sgemm", "parboil/sgemm", "matrix3.txt", true},
    {"parboil-spmv", "parboil/spmv", "Dubcova3.mtx.out", true},
    {"parboil-stencil", "parboil/stencil", "128x128x32.out", true},
    {"parboil-tpacf", "parboil/tpacf", "tpacf.out", true},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

const struct program *program_find(const char *executable, const char *arguments)
{
    static const struct program checked_fw = {"fw"};
    static const struct program fw = {"fw",
                                      .silent = "it checks itself only if its last argument is 1"};

    if (matches(PANNOTIA "fw?(_block)", executable))
        return matches("*_1", arguments) ? &checked_fw : &fw;
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (matches(programs[i].executable, executable))
            return &programs[i];
    return NULL;
}
