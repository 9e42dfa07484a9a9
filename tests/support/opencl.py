"""For a test's OpenCL program: the plain calls, on the first device."""
import ctypes as c
import os

import numpy as np

READ_WRITE, READ_ONLY, COPY_HOST_PTR, HOST_NO_ACCESS = 1, 1 << 2, 1 << 5, 1 << 9
MAP_READ, MAP_WRITE, ALL_DEVICES = 1, 2, 0xFFFFFFFF
FAULT = os.environ.get("FAULT", "")
NO_EVENTS = (0, None, None)

c.CDLL("libOpenCL.so.1", c.RTLD_GLOBAL)
process = c.CDLL(None)


def call(name, *arguments, gives=c.c_int):
    function = getattr(process, name)
    function.restype = gives
    return function(*(c.c_void_p(value.ctypes.data) if isinstance(value, np.ndarray)
                      else c.c_size_t(value) if isinstance(value, int) else value
                      for value in arguments))


def make(name, *arguments):
    made = call(name, *arguments, None, gives=c.c_void_p)
    assert made, name
    return made


def enqueue(name, *arguments):
    assert call(name, queue, *arguments, *NO_EVENTS) == 0, name


def sizes(*values):
    return np.array(values, np.uintp)


platform, device = sizes(0), sizes(0)
call("clGetPlatformIDs", 1, platform, None)
call("clGetDeviceIDs", int(platform[0]), ALL_DEVICES, 1, device, None)
context = make("clCreateContext", None, 1, device, None, None)
queue = make("clCreateCommandQueue", context, int(device[0]), 0)


def buffer(size, flags=READ_WRITE, contents=None):
    return make("clCreateBuffer", context, flags, size, contents)


def kernel(source, name, options=""):
    program = make("clCreateProgramWithSource", context, 1, c.byref(c.c_char_p(source.encode())),
                   None)
    options += f" -D FAULT={int(bool(FAULT))}"
    assert call("clBuildProgram", program, 1, device, options.encode(), None, None) == 0
    made = make("clCreateKernel", program, name.encode())

    def launch(threads, *buffers):
        event = sizes(0)
        for index, handle in enumerate(buffers):
            assert call("clSetKernelArg", made, index, 8, sizes(handle)) == 0
        assert call("clEnqueueNDRangeKernel", queue, made, 1, None, sizes(threads), None, 0, None,
                    event) == 0
        assert call("clWaitForEvents", 1, event) == 0

    return launch
