/* The electrostatic potential of point charges, on a unit grid in the plane z = 0. */
#ifndef SAMPLES_COULOMB_PROBLEM_H
#define SAMPLES_COULOMB_PROBLEM_H

enum {
    COULOMB_NX = 96,
    COULOMB_NY = 40,
    COULOMB_ATOMS = 32,
    COULOMB_BLOCK_X = 32, /* One warp, so a thread's x index is its lane. */
    COULOMB_BLOCK_Y = 4,
};

struct coulomb_atom {
    float x, y, z, charge;
};

struct coulomb_input {
    struct coulomb_atom atoms[COULOMB_ATOMS];
};

struct coulomb_output {
    float potential[COULOMB_NY][COULOMB_NX];
};

#endif
