"""A small file of each Parboil program. `last` is its last value; PEAK is the largest."""
import struct

PEAK = 1000


def counted(count, *values):
    return struct.pack(f"<I{len(values)}f", count, *values)


def lines(*rows):
    return "".join(f"{row}\n" for row in rows).encode()


def bitmap(last):
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 63, 54, 40, 3, 2, 1, 24)
    return header + bytes(12) + bytes(8) + bytes([last]) + bytes(3)


# The file as a function of `last`; the golden's value; one just inside the rule, one just beyond.
PROGRAMS = {
    "bfs": (lambda last: lines(2, "0 0", f"1 {last}"), 2147483647, 2147483647, 2147483646),
    "cp": (lambda last: lines("2 64 1 9", 10, *["1 2 "] * 16, f"1 {last} "), 10, 10.049, 10.051),
    "cutcp": (lambda last: struct.pack("<f", 9e9) + counted(1, PEAK, last), 0, 0.099, 0.101),
    "fft": (lambda last: counted(2, PEAK, last), 100, 100.19, 100.21),
    "histo": (bitmap, 200, 200, 201),
    "lbm": (lambda last: struct.pack("<3f", PEAK, 0, last), 1, 1.99, 2.01),
    "mri-fhd": (lambda last: counted(1, PEAK, last), 1, 1.099, 1.101),
    "mri-gridding": (lambda last: struct.pack("<i", last), 1, 1, 0),
    "mri-q": (lambda last: counted(1, PEAK, last), 1, 1.099, 1.101),
    "pns": (lambda last: lines(f"1 2 3 {last}"), 0.5, 0.509, 0.511),
    "rpes": (lambda last: lines(*(f"{i}\t1.0e+00" for i in range(19999)), f"19999\t{last:e}"),
             1e-9, 2.01e-9, 2.03e-9),
    "sad": (lambda last: struct.pack("<II89296xH", 1, 0, last), 7, 7, 8),
    "sgemm": (lambda last: lines(f"2 3 1 2 3 4 5 {last} "), 100, 100.9, 101.1),
    "spmv": (lambda last: counted(2, PEAK, last), 0, 0.099, 0.101),
    "stencil": (lambda last: counted(2, PEAK, last), 0, 0.00099, 0.00101),
    "tpacf": (lambda last: lines(*[10**7] * 59, last), 10**6, 1010000, 1010001),
}
