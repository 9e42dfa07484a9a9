"""The same arrays as the bytes of each file format."""
import io
import json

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
