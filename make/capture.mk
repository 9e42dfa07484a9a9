# The library that `simverify capture` preloads. It runs inside other people's programs, so it has
# neither OpenMP nor sanitizers, and needs only libc and libzstd.

CAPTURE_LIBRARY := $(BUILD)/libsimverify-capture.so
CAPTURE_SOURCES := $(call sources,capture) base/arena.c base/map.c
CAPTURE_OBJECTS := $(CAPTURE_SOURCES:%.c=$(BUILD)/obj/preloaded/%.o)
$(call lazy,ZSTD_LIBS,scripts/link-flags.sh libzstd)

for_preloading = $(filter-out -fopenmp -fsanitize% -fno-sanitize% --coverage,$(1))

all: $(CAPTURE_LIBRARY)

$(CAPTURE_LIBRARY): $(CAPTURE_OBJECTS)
	@echo "link $@"
	@$(call for_preloading,$(LINK)) -shared -Wl,-z,defs -o $@ $^ $(ZSTD_LIBS) -ldl -pthread

# Its loops over pages are plain C, which -O2 alone leaves scalar.
$(BUILD)/obj/preloaded/%.o: %.c $(BUILD)/flags
	@echo "compile $<"
	@mkdir -p $(@D)
	@$(call for_preloading,$(COMPILE)) -ftree-vectorize -MMD -MP -c -o $@ $<

# What the tests run the CUDA wrappers against. Its calls to itself stay inside it, as a real one's do.
test-programs: $(BUILD)/tests/libtest-runtime.so

$(BUILD)/tests/libtest-runtime.so: $(BUILD)/obj/preloaded/tests/capture/runtime.o
	@mkdir -p $(@D)
	@$(call for_preloading,$(LINK)) -shared -Wl,-Bsymbolic -o $@ $^
