"""netCDF-4's conventions, in files that h5py lays out as the netCDF library does."""
import numpy as np
import pytest
from harness import diff
from hdf5_files import save

DIMENSION_ONLY = "This is a netCDF dimension but not a netCDF variable.%10d"


def variable(values, dtype, fillvalue=None, **attributes):
    def fill(file):
        dataset = file.create_dataset("t", data=np.array(values, dtype), fillvalue=fillvalue)
        dataset.attrs.update(attributes)
    return fill


def verdict(golden, output, *arguments):
    return diff(*arguments, save("g.nc", golden), save("o.nc", output))["verdict"]


def netcdf(variables, version=7, dimensions="xy", steps=0):
    def fill(file):
        file.attrs["_NCProperties"] = np.bytes_(f"version=2,netcdf=4.{version}.0")
        for number, name in enumerate("xy"):
            scale = file.create_dataset(name, (2,), ">f4")
            scale.make_scale(DIMENSION_ONLY % 2)
            scale.attrs["_Netcdf4Dimid"] = number + version
        file.create_dataset("time", (steps,), ">f4", maxshape=(None,)).make_scale(
            DIMENSION_ONLY % steps)
        for name, values in variables.items():
            file[name] = values
            file[name].attrs["_Netcdf4Coordinates"] = [version, version + 1]
            for axis, dimension in enumerate(dimensions):
                file[name].dims[axis].attach_scale(file[dimension])
    return fill


def test_the_library_s_own_attributes_are_not_data():
    ones = np.ones((2, 2))
    golden = netcdf({"t": ones})
    assert verdict(golden, netcdf({"t": ones}, version=9, steps=3)) == "pass"
    assert verdict(golden, netcdf({"t": ones + 1})) == "fail"
    assert verdict(golden, netcdf({"t": ones}, dimensions="yx")) == "fail"
    assert verdict(golden, netcdf({"t": ones, "new": ones})) == "fail"
    assert verdict(golden, netcdf({"t": ones, "new": ones}), "--exclude", "new") == "pass"
    np.save("t.npy", ones)
    assert diff("t.npy", "g.nc")["verdict"] == "pass"
    assert verdict(netcdf({}), netcdf({})) == "error"


@pytest.mark.parametrize("dtype, fill, declared", [
    ("f4", 1e20, {"_FillValue": np.float32([1e20])}), ("f4", 1e20, {"missing_value": 1e20}),
    (">f8", -1e30, {"missing_value": [-999, -1e30]}), ("f4", 9.96921e36, {"fillvalue": 9.96921e36}),
    ("i8", 2 - 2**63, {"_FillValue": 2 - 2**63}), ("i4", -2**31, {"fillvalue": -2**31}),
    ("i2", -2**15, {"_FillValue": np.int16(-2**15), "_Unsigned": "true"}),
])
def test_fill_values_are_outside_the_peak(dtype, fill, declared):
    def grid(first, second=fill):
        return variable([first, second, 1000] * 50, dtype, **declared)
    assert verdict(grid(500), grid(509), "--peak", 0.01) == "pass"
    assert verdict(grid(500), grid(511), "--peak", 0.01) == "fail"
    assert verdict(grid(500), grid(500, 500), "--peak", 0.01) == "fail"


def test_each_member_has_its_own_fill_value():
    record = np.dtype([("a", "f4"), ("b", "f8", 2)])
    fill = np.array((1e20, [1e30, 1e30]), record)

    def table(a, b):
        return variable([(a, [b, 1]), fill], record, fill)
    for output, expected in ((table(1, 1), "pass"), (table(2, 1), "fail"), (table(1, 2), "fail")):
        assert verdict(table(1, 1), output, "--peak", 0.01) == expected


@pytest.mark.parametrize("dtype", ["u1", ">i2", "i4", "i8", "f4"])
@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_packed_values_are_unpacked(dtype, real):
    def packed(values, scale=10, offset=0.1):
        return variable(values, dtype, scale_factor=real(scale), add_offset=real(offset),
                        _FillValue=np.array(99, dtype))
    golden = packed([2, 4, 99])
    assert verdict(golden, packed([2, 5, 99]), "--abs", 9) == "fail"
    assert verdict(golden, packed([2, 5, 99]), "--abs", 11) == "pass"
    assert verdict(golden, packed([2, 4, 99], scale=10.5), "--abs", 1) == "fail"
    assert verdict(golden, packed([2, 4, 98]), "--abs", 99) == "fail"
    assert verdict(golden, packed([4, 8, 99], scale=5)) == "pass"
    read = np.array([2, 4, np.nan], np.promote_types(dtype, real)) * real(10) + real(0.1)
    np.save("t.npy", read)
    assert diff("t.npy", "g.nc")["verdict"] == "pass"


@pytest.mark.parametrize("scale", [0.0, np.nan, [10.0, 20.0]])
def test_packing_that_is_not_read_takes_no_tolerance(scale):
    golden, output = (variable([1, last], "i2", scale_factor=scale) for last in (2, 3))
    assert verdict(golden, golden) == "pass"
    report = diff("--abs", 5, "g.nc", save("o.nc", output))
    assert report["verdict"] != "pass"


def test_a_small_scale_factor_on_plain_floats_loosens_nothing():
    def snapshot(position, scale=0.01):
        return variable([position], "f8", scale_factor=scale)
    assert verdict(snapshot(1), snapshot(1.05), "--abs", 0.1) == "pass"
    assert verdict(snapshot(1), snapshot(2), "--abs", 0.1) == "fail"
    assert verdict(snapshot(1), snapshot(1, 0.02), "--abs", 0.1) == "fail"


def test_unsigned_bytes_do_not_wrap():
    def signed(value):
        return variable([value], "i1", _Unsigned=np.bytes_("true"))
    assert verdict(signed(-1), signed(0), "--abs", 1) == "fail"
    assert verdict(signed(127), signed(-128), "--abs", 1) == "pass"


def test_scales_outside_netcdf_list_their_users_unless_some_are_excluded():
    def scaled(names):
        def fill(file):
            file["x"] = [1.0, 2.0]
            file["x"].make_scale()
            for name in names:
                file[name] = [3.0, 4.0]
                file[name].dims[0].attach_scale(file["x"])
        return fill
    assert verdict(scaled("uv"), scaled("vu")) == "fail"
    assert verdict(scaled("uv"), scaled("uvw"), "--exclude", "w") == "pass"
    ones = np.ones((2, 2))
    assert verdict(netcdf({"u": ones, "v": ones}), netcdf({"v": ones, "u": ones})) == "pass"
