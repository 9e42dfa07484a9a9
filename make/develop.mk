# Tests, benchmarks and linters.

# Debian's python3-* packages belong to /usr/bin/python3, which may not be first on PATH.
$(call lazy,FOUND_PYTHON,scripts/find-python.sh)
PYTHON ?= $(FOUND_PYTHON)

TEST_PROGRAMS := $(patsubst tests/c/%.c,$(BUILD)/tests/%,$(wildcard tests/c/*.c))
BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
RUN_PYTHON = SIMVERIFY_BUILD=$(abspath $(BUILD)) PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

.PHONY: test test-quick test-programs test-sanitized bench lint format
.SECONDARY:

test-programs: all $(TEST_PROGRAMS) samples

test: test-programs
	$(RUN_PYTHON) -m pytest tests $(TEST_FLAGS)

test-quick: test-programs
	$(RUN_PYTHON) -m pytest tests --quick $(TEST_FLAGS)

test-sanitized:
	$(MAKE) test BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' \
		TEST_FLAGS='-m "not builds" $(TEST_FLAGS)'

bench: all $(BENCH_PROGRAMS) $(BUILD)/tests/libtest-runtime.so
	PYTHONPATH=tests/support $(RUN_PYTHON) tests/bench/bench.py $(BENCH_FLAGS)

$(BUILD)/tests/%: $(BUILD)/obj/tests/c/%.o $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/obj/base/threads.o
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ -lpthread

lint: | $(AFTER_SETUP)
	scripts/lint.sh $(SOURCE_FLAGS)

format:
	git ls-files -z --cached --others --exclude-standard '*.c' '*.h' '*.cu' '*.cpp' | \
		xargs -0 clang-format -i

FUZZ_TARGETS ?= layout text input npy npz torch safetensors pnm bmp benchmarks \
	capture log expression arguments manifest lock report
FUZZ_SECONDS ?= 300
FUZZ_BUILD := $(abspath $(BUILD))/fuzz

.PHONY: fuzz fuzz-program coverage

# `make -j2 fuzz` runs two targets at a time. An input that fails is saved in build/fuzz/.
# A zstd stream may ask for a window of 2 GiB, which is just over the fuzzer's own limit.
fuzz: $(FUZZ_TARGETS:%=fuzz-run-%)

fuzz-run-%: fuzz-program
	@scratch=$$(mktemp -d -p /dev/shm) && cd $$scratch && trap 'rm -rf $$scratch' EXIT && \
		FUZZ_TARGET=$* $(FUZZ_BUILD)/fuzzer $(FUZZ_BUILD)/corpus/$* -max_len=16384 -timeout=10 \
		-malloc_limit_mb=2100 \
		-max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ_BUILD)/$*- 2>$(FUZZ_BUILD)/$*.log || \
		{ tail -n 60 $(FUZZ_BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(FUZZ_BUILD)/$*.log)"

fuzz-program: all $(BUILD)/tests/libtest-runtime.so
	$(MAKE) $(FUZZ_BUILD)/fuzzer BUILD=$(FUZZ_BUILD) CC=clang \
		CFLAGS='-O1 -g -Wno-pass-failed -fsanitize=fuzzer-no-link $(SANITIZERS)'
	PYTHONPATH=tests/support:tests/readers $(RUN_PYTHON) tests/fuzz/seeds.py $(FUZZ_BUILD)/corpus

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/fuzz.o $(CORE_OBJECTS) \
		$(filter-out %/main.o %/permanent.o,$(DRIVER_OBJECTS))
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)

coverage:
	$(MAKE) test BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage' CPPFLAGS=-DFULL_EXIT \
		TEST_FLAGS='-m "not builds"'
	gcovr --filter compare/ --filter readers/ --gcov-ignore-parse-errors $(BUILD)/coverage/obj
