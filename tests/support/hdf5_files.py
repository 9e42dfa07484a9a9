"""Writes HDF5 files for the tests."""
import contextlib
import os
import subprocess

import h5py


def save(path, content, userblock_size=None, **storage):
    """`content` is the dataset "x", or a function that fills the file."""
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with h5py.File(path, "w", userblock_size=userblock_size) as file:
        if callable(content):
            content(file)
        else:
            file.create_dataset("x", data=content, **storage)
    return path


def save_pointer(path, kind, name, values):
    """A file whose "x" keeps its values in the file `name`: as a "link", "raw" or "virtual"."""
    target = os.path.join(os.path.dirname(path), name)
    os.makedirs(os.path.dirname(target) or ".", exist_ok=True)
    values.tofile(target) if kind == "raw" else save(target, values)

    def fill(file):
        if kind == "link":
            file["x"] = h5py.ExternalLink(name, "/x")
        elif kind == "raw":
            file.create_dataset("x", values.shape, values.dtype,
                                external=[(name, 0, values.nbytes)])
        else:
            layout = h5py.VirtualLayout(values.shape, values.dtype)
            layout[...] = h5py.VirtualSource(name, "x", values.shape)
            file.create_virtual_dataset("x", layout)
    return save(path, fill)


@contextlib.contextmanager
def piped(path):
    """The reading end of a pipe that the file comes through."""
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as writer:
        yield writer.stdout
