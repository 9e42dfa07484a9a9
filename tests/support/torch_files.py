"""Writes files as torch.save does, without PyTorch."""
import io
import pickle
import zipfile
from collections import OrderedDict
from dataclasses import dataclass

import numpy as np
from formats import zipped

STORAGES = {"f8": "Double", "f4": "Float", "f2": "Half", "i8": "Long", "i4": "Int", "i2": "Short",
            "i1": "Char", "u1": "Byte", "b1": "Bool", "c8": "ComplexFloat", "c16": "ComplexDouble"}


@dataclass
class Global:
    name: str


@dataclass
class Call:
    name: str
    arguments: tuple


@dataclass
class Storage:
    values: np.ndarray
    kind: str


def view(values, offset, sizes, strides, dtype=None, **bits):
    """A tensor over `values`. With a dtype, such as "uint16", its storage is untyped."""
    kind = "storage.Untyped" if dtype else STORAGES[values.dtype.str[1:]]
    storage = Storage(values.view("u1") if dtype else values, f"torch.{kind}Storage")
    arguments = (storage, offset, tuple(sizes), tuple(strides), False, OrderedDict())
    arguments += ((Global(f"torch.{dtype}"),) if dtype else ()) + ((bits,) if bits else ())
    return Call(f"torch._utils._rebuild_tensor_v{3 if dtype else 2}", arguments)


def tensor(array, dtype=None, **bits):
    strides = [stride // array.itemsize for stride in np.array(array, order="C").strides]
    return view(array.ravel(), 0, array.shape, strides, dtype, **bits)


class Pickler(pickle._Pickler):
    """Python's own pickler, which names globals here without importing them."""

    def __init__(self, stream, protocol):
        super().__init__(stream, protocol)
        self.storages = []

    def persistent_id(self, item):
        if not isinstance(item, Storage):
            return None
        self.storages.append(item.values.tobytes())
        return ("storage", Global(item.kind), str(len(self.storages) - 1), "cpu", item.values.size)

    def save(self, item, save_persistent_id=True):
        if isinstance(item, np.ndarray):
            self.save(tensor(item))
        elif isinstance(item, Global):
            self.write(pickle.GLOBAL + "{}\n{}\n".format(*item.name.rsplit(".", 1)).encode())
        elif isinstance(item, Call):
            self.save(Global(item.name))
            self.save(item.arguments)
            self.write(pickle.REDUCE)
        else:
            super().save(item, save_persistent_id)


def members(content, protocol=2):
    stream = io.BytesIO()
    pickler = Pickler(stream, protocol)
    pickler.dump(content)
    return {"data.pkl": stream.getvalue(), "byteorder": "little",
            **{f"data/{key}": values for key, values in enumerate(pickler.storages)},
            "version": "3\n"}


def archive(parts, method=zipfile.ZIP_STORED):
    return zipped({f"archive/{name}": part for name, part in parts.items()}, method)


def torch(content):
    """Arrays in the content become tensors."""
    return archive(members(content))
