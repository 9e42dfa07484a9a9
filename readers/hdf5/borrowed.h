/* A copied golden may still name the files of the run that it came from, and so equal any run. */
#ifndef READERS_HDF5_BORROWED_H
#define READERS_HDF5_BORROWED_H

#include "compare/model/source.h"

/* Gives a flaw to each of the golden's fields whose values lie in one of the output's files. */
enum status hdf5_flag_borrowed(struct source *golden, struct source *actual, struct error *error);

#endif
