/* The HDF5 library itself. A site's build may not be thread-safe, so every call takes one lock. */
#ifndef READERS_HDF5_LIBRARY_H
#define READERS_HDF5_LIBRARY_H

/*
 * While the lock is held, HDF5 prints no error stack. The caller's own handler is back afterwards.
 * A thread that holds the lock may take it again.
 */
void hdf5_lock(void);
void hdf5_unlock(void);

/* The major, minor and release numbers of the library that is loaded. */
void hdf5_version(unsigned version[3]);

#endif
