"""The same arrays as the bytes of each file format."""
import bz2
import gzip
import io
import json
import lzma
import subprocess
import zipfile

import h5py
import numpy as np


def npy(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, np.asanyarray(array), version)
    return stream.getvalue()


def hdf5(**arrays):
    stream = io.BytesIO()
    with h5py.File(stream, "w") as file:
        file.update(arrays)
    return stream.getvalue()


def safetensors_of(header, data):
    text = (header if isinstance(header, str) else json.dumps(header)).encode() + b"  "
    return len(text).to_bytes(8, "little") + text + data


def safetensors(**arrays):
    header, data = {"__metadata__": {"format": "np"}}, b""
    for name, array in arrays.items():
        header[name] = {"dtype": f"{array.dtype.kind.upper()}{8 * array.itemsize}",
                        "shape": array.shape, "data_offsets": [len(data), len(data) + array.nbytes]}
        data += array.tobytes()
    return safetensors_of(header, data)


def text(array):
    return "".join(" ".join(map(repr, row)) + "\n" for row in np.atleast_2d(array).tolist())


CODECS = {"gzip": gzip.compress, "xz": lzma.compress, "bzip2": bz2.compress,
          "zstd": lambda content: subprocess.check_output(["zstd", "-c"], input=content)}


def npz(save=np.savez, **arrays):
    stream = io.BytesIO()
    save(stream, **arrays)
    return stream.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def pnm(array, white=255, plain=False, comment=""):
    """A PGM image, or a PPM if the array has three axes."""
    kind = (2 if plain else 5) + (array.ndim == 3)
    header = f"P{kind}\n{comment}{array.shape[1]} {array.shape[0]}\n{white}\n"
    if plain:
        return (header + text(array.reshape(len(array), -1))).encode()
    return header.encode() + array.astype("u1" if white < 256 else ">u2").tobytes()
