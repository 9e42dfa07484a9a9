# Tests, benchmarks and linters.

# Debian's python3-* packages belong to /usr/bin/python3, which may not be first on PATH.
$(call lazy,FOUND_PYTHON,scripts/find-python.sh)
PYTHON ?= $(FOUND_PYTHON)

TEST_PROGRAMS := $(patsubst tests/c/%.c,$(BUILD)/tests/%,$(wildcard tests/c/*.c))
BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
RUN_PYTHON = SIMVERIFY_BUILD=$(abspath $(BUILD)) PYTHONDONTWRITEBYTECODE=1 $(PYTHON)

.PHONY: test test-programs test-sanitized bench lint format
.SECONDARY:

test-programs: all $(TEST_PROGRAMS) samples

test: test-programs
	$(RUN_PYTHON) -m pytest tests $(TEST_FLAGS)

test-sanitized:
	$(MAKE) test BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' \
		TEST_FLAGS='-m "not builds" $(TEST_FLAGS)'

bench: all $(BENCH_PROGRAMS)
	$(RUN_PYTHON) tests/bench/bench.py $(BENCH_FLAGS)

$(BUILD)/tests/%: $(BUILD)/obj/tests/c/%.o $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^

lint: | $(AFTER_SETUP)
	scripts/lint.sh $(SOURCE_FLAGS)

format:
	git ls-files -z --cached --others --exclude-standard '*.c' '*.h' '*.cu' '*.cpp' | \
		xargs -0 clang-format -i
