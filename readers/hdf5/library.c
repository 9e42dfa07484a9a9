#include "readers/hdf5/library.h"

#include <hdf5.h>
#include <pthread.h>
#include <stdbool.h>

static struct {
    pthread_mutex_t mutex;
    unsigned depth;
    bool is_silenced;
    H5E_auto2_t handler;
    void *handler_data;
} lock = {PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

void hdf5_lock(void)
{
    pthread_mutex_lock(&lock.mutex);
    if (lock.depth++ > 0)
        return;

    /* A handler set through the 1.6 interface could not be put back, so it stays. */
    unsigned is_current = 0;
    lock.is_silenced = H5Eauto_is_v2(H5E_DEFAULT, &is_current) >= 0 && is_current &&
                       H5Eget_auto2(H5E_DEFAULT, &lock.handler, &lock.handler_data) >= 0;
    if (lock.is_silenced)
        H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void hdf5_unlock(void)
{
    if (--lock.depth == 0 && lock.is_silenced)
        H5Eset_auto2(H5E_DEFAULT, lock.handler, lock.handler_data);
    pthread_mutex_unlock(&lock.mutex);
}

void hdf5_version(unsigned version[3])
{
    hdf5_lock();
    H5get_libversion(&version[0], &version[1], &version[2]);
    hdf5_unlock();
}
