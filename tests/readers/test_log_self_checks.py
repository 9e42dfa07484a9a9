"""A program's verdict on itself, in the many ways that programs word it."""
import pytest

from simulator import classify, log

POLYBENCH = "Non-Matching CPU-GPU Outputs Beyond Error Threshold of 0.05 Percent: "

FAILURES = f"""\
FAILED
Checking result...FAILED.
sum: FAIL
[  FAILED  ] 2 tests, listed below:
--FAILED-- (7 wrong)
status=FAILED
TEST_FAILED
scan failed
The check fails at 17
Failure on rank 2
Device 0 FAILED
Device: 0 FAILED
Test 0/12 FAILED
0: FAILED
[0] FAILED
launch 4, 0 FAILED
Device 0 FAILED, device 1 PASSED
FAILED: 0 != 42
FAILED: 0 of 512 values match
FAILED: 0/64 correct
FAILED: 0 (expected 9)
FAILED: 0.5 is too large
FAILED at index: 0
11 PASSED, 1 FAILED
Passed: 0 Failed: 3
Passed 0 Failed 3
Tests failed: 2
3/5 tests passed
0 of 5 passed
Found 7 errors
First mismatch at index 5
FAILED max error 0.5
Incorrect cost for node 4
May  6 12:00:01 scan failed
k-means failed
Checking if the keys are sorted... failed
mismatch at 3, ignoring the rest
WARNING: 3 mismatches
WARNING: FAILED
Data error at cell (1, 2): 3 instead of 4
GPU 0 main memory errors detected
Found 1 error(s)
Device 0 errors: 3
num_errors = 10
error count: 2
Mismatch count = 2
Errors were found
Finished with errors
========= ERROR SUMMARY: 2 errors
{POLYBENCH}10
dismatch at (0, 0): (o)0.1 (n)0.2
mismatch at 0
mismatch 0 5 6
The sums do not match
Results differ
Result is wrong
NOT PASSED
Test did not pass
WARNING: the results are incorrect
Difference exceeds tolerance
Result is not within tolerance
The keys are not sorted properly
Error at 12: 0.5 vs 0.7
*** error: [0] expected=1, actual=2
ERROR: two neighbours have one colour
CUDA error: out of memory
Failed to allocate the grid
Failed to verify
cell 3: expected 4, got 5
cell 3: 4 != 5
0.4 (device) != 0.5 (host)
Data error at cell (1, 2)
Unexpected result from the scan
Counts of non-zero elements mismatch
No match in the table: FAILED
Cell 3: expected to be 4, but was 5
Cell 3 should be 0x4 but is 0x5
out[3] = 4, expected 5
got 4, expected 5
a[3] (0.5) != b[3] (0.7)
The sums dont match
The grid does not validate
Fail to verify the grid
Failed to compute the grid
Failure against the host
[rank 3] ERROR: a bad sum
ERROR in the scan
Status: ERROR
Error!
Error in row 3
An error was found
Fatal error: no device
CUDA Runtime Error: out of memory
cuda failure in a.cu
The error of the sum is too large
Difference 0.5 exceeds 0.1
NaN detected
The result is NaN
Arrays differ
The sums are different
The values are not the same
Invalid result
Output is corrupted
The keys are not sorted
Passed: false
Number of misses: 3
torch.allclose(a, b) = False
The sums are not close!
numMismatches: 2
Errors: 1e+06
Validation: NOK
Pass (within 0.1): NO
scan: 3 out of 4 results were correct
{"7 " * 200}FAILED
{"word " * 200}FAILED""".split("\n")

SUCCESSES = f"""\
PASSED
Checking result...PASSED.
Test passed
[  PASSED  ] 4 tests.
Device 0 PASSED
scan: PASS (0.2 ms)
Verification successful!
Results match
Solution validates
Passed! 3 rows were compared
scan: 4 out of 4 results were correct
The result matches reference values
OK
2025/01/02 03:04:05 /src/fir/fir.go:88: Passed!
3 PASSED, 0 FAILED
PASSED: 3, FAILED: 0, SKIPPED: 1
12 PASSED / 0 FAILED
12 PASSED and 0 FAILED
100% tests passed, 0 tests failed out of 12
5/5 tests passed
Total errors: 0
No errors found
{POLYBENCH}0
Found 2 errors in 9000 places (PASS)""".split("\n")

NEITHER = f"""\
BYPASSED
/runs/PASSED
0 PASSED
[  PASSED  ] 0 tests.
PASS 2
Pass 2:
FORWARD PASS
Time passed: 3
Loading the test image... OK
cudaMalloc returned success
Device is ok
Results not verified
Prints PASSED if the sums agree
kernel_name = mark_FAILED
Writing failed.txt
logs/FAILED/run.txt
Result (PASS/FAIL) follows
0 FAILED
tests: 0 FAILED
0 tests FAILED
0 of 12 FAILED
0 out of 12 tests failed
0/12 FAILED
12 tests 0 FAILED
gemm: 0 failed, 2 skipped
FAILED: 0 SKIPPED: 1
Failed tests: 0
Number of incorrect values: 0
Values outside tolerance: 0
FAILED: none
No test failed
None of the tests failed
no mismatch at all
cudaMalloc failed once; retrying
Failed to open display
perl: warning: Setting locale failed.
The launch failed as expected
failure rate = 0.25
cache_reservation_fails = 12
match = 2, mismatch = -1
Mismatch penalty: 4
ECC errors: 0
The launch will fail on old devices
Warning: version mismatch
Usage: app [--fail]
0 suffix link errors detected
Max errors: 5
Checking for errors...
Error: 0.0001
Error: 1e-07
Error = 3
Max error: 2
Error at iteration 3: 0.01
Error bound: 3
Error correction: enabled
Validation error: 0.03
total_error = 7
CUDA error: no error
CUDA error: cudaSuccess
Expected: 224.32 Actual: 224.33
expected 3, got 3
98/100 correct
No match found
Test images: 98/100 correct
Norms of solution error
STEP  TIME  ERROR
L2 ERROR: 0.001
ERROR norm 0.001
Log level: ERROR
out[3] = 4, expected 4
Hits: 4980, expected 5000
The kernel is expected to fail
The size should be 3 or 5
No NaN detected
NaN found: 0
Cells whose error exceeds 0.1: 0
The error must not be too large
0 values differ
Different sizes: 3
PSNR of the corrupted image: 20
Input is not sorted
Exact match: false
Verified: false
Do not validate
L2 number of misses: 3
Do not close
./app --fail-fast --stop-on-mismatch
Errors: 1e-06
Using different seeds for each test
{POLYBENCH}""".split("\n")


def read(line):
    report = classify(log(line + "\n"))
    return report["run"], report["self_check_passed"]


def misread(lines, expected):
    return [line for line in lines if read(line) != expected]


@pytest.mark.slow
def test_failures_outweigh_a_success():
    assert not misread([f"{line}\nPASSED" for line in FAILURES], ("self-check-failed", False))


def test_successes():
    assert not misread(SUCCESSES, ("finished", True))


@pytest.mark.slow
def test_lookalikes_are_neither():
    assert not misread(NEITHER, ("finished", False))


@pytest.mark.parametrize("reset", ["\x1b[0m", "\x1b(B\x1b[m", "\x1b[m\x1b[K"])
def test_colours_and_line_ends_hide_nothing(reset):
    assert read(f"\x1b[32mPASSED{reset}\r") == ("finished", True)
    assert read(f"PASSED\r\x1b[1;31mFAILED{reset}") == ("self-check-failed", False)


def test_a_line_left_unfinished_before_the_simulators_counts():
    assert classify(log("FAILED"))["run"] == "self-check-failed"
    assert classify(log("PASSED"))["self_check_passed"]
    assert classify(log("sum ok"), "--success", "^sum ok$")["self_check_passed"]
