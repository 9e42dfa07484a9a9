# The sample suite. The top-level Makefile includes this file.

BACKEND ?= cpu

# Each output is named after the program that writes it.
SAMPLE_OUTPUTS := coulomb.bin stencil.h5 spmv.bin sad.bin histogram.bin gemm.txt
SAMPLE_WRITERS := $(basename $(SAMPLE_OUTPUTS))
# wave writes nothing, so only a capture can check it.
SAMPLE_NAMES := $(SAMPLE_WRITERS) wave

SAMPLE_SOURCE := benchmarks/samples
SAMPLE_HOST := $(BUILD)/samples/host
SAMPLE_BIN := $(BUILD)/samples/$(BACKEND)
SAMPLE_REFERENCE := $(BUILD)/samples/reference

SAMPLE_PROGRAMS := $(SAMPLE_NAMES:%=$(SAMPLE_BIN)/%)
SAMPLE_DEVICE_OBJECTS := $(SAMPLE_PROGRAMS:%=%-device.o)
SAMPLE_GOLDENS := $(SAMPLE_WRITERS:%=samples-golden-%)
SAMPLE_DEPENDS := $(wildcard $(addprefix $(SAMPLE_SOURCE)/,*/*.h */*.mk *.mk))

SAMPLE_COMPILE = $(CC) -std=c11 -I$(SAMPLE_SOURCE) $(WARNINGS) $(CFLAGS) -c
SAMPLE_HOST_LINK = $(CC) $(CFLAGS) $(LDFLAGS)
SAMPLE_KERNEL = -DKERNEL_FILE='"$*/kernel.h"'
SAMPLE_OUTPUT = $(filter $*.%,$(SAMPLE_OUTPUTS))

.PHONY: samples samples-run samples-launcher samples-golden $(SAMPLE_GOLDENS)

samples: $(SAMPLE_PROGRAMS)
samples-golden: $(SAMPLE_GOLDENS)

# The manifest's commands find the programs through SAMPLE_BIN.
SAMPLE_LAUNCHER = SAMPLE_BIN=$(call quote,$(abspath $(SAMPLE_BIN))) $(LAUNCHER)

samples-run: $(PROGRAM) samples
	@$(PROGRAM) run $(SAMPLE_SOURCE)/manifest.yaml --no-verify \
		--outputs $(call quote,$(RESULTS)/samples) --launcher $(call quote,$(SAMPLE_LAUNCHER))

# For run_all.sh.
samples-launcher:
	@printf '%s\n' $(call quote,$(SAMPLE_LAUNCHER))

$(SAMPLE_GOLDENS): samples-golden-%: $(SAMPLE_REFERENCE)
	@mkdir -p golden
	@$< $* golden/$(SAMPLE_OUTPUT)

# Host code, which every backend shares.

$(SAMPLE_HOST)/%.o: $(SAMPLE_SOURCE)/%.c $(SAMPLE_DEPENDS) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(SAMPLE_COMPILE) $(SAMPLE_HDF5_CFLAGS) -o $@ $<

$(SAMPLE_NAMES:%=$(SAMPLE_HOST)/%/main.o): $(SAMPLE_HOST)/%/main.o: \
		$(SAMPLE_SOURCE)/common/main.c $(SAMPLE_DEPENDS) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(SAMPLE_COMPILE) -DSAMPLE=$*_sample -o $@ $<

$(SAMPLE_PROGRAMS): $(SAMPLE_BIN)/%: $(SAMPLE_BIN)/%-device.o $(SAMPLE_HOST)/%/main.o \
		$(SAMPLE_HOST)/%/host.o $(SAMPLE_HOST)/common/plant.o $(SAMPLE_HOST)/common/output.o
	$(SAMPLE_LINK) -o $@ $^ $(SAMPLE_HDF5_LIBS) $(SAMPLE_LIBS)

$(SAMPLE_REFERENCE): $(SAMPLE_HOST)/reference.o $(SAMPLE_WRITERS:%=$(SAMPLE_HOST)/%/host.o) \
		$(SAMPLE_HOST)/common/output.o
	$(SAMPLE_HOST_LINK) -o $@ $^ $(SAMPLE_HDF5_LIBS) -lm

# Only these need HDF5.
$(SAMPLE_HOST)/common/output_hdf5.o: SAMPLE_HDF5_CFLAGS = $(HDF5_CFLAGS)
$(SAMPLE_BIN)/stencil $(SAMPLE_REFERENCE): SAMPLE_HDF5_LIBS = $(HDF5_LIBS)
$(SAMPLE_BIN)/stencil $(SAMPLE_REFERENCE): $(SAMPLE_HOST)/common/output_hdf5.o

# A backend gives the rule for SAMPLE_DEVICE_OBJECTS, and sets SAMPLE_LINK and SAMPLE_LIBS.
ifneq ($(wildcard $(SAMPLE_SOURCE)/device/$(BACKEND).mk),)
include $(SAMPLE_SOURCE)/device/$(BACKEND).mk
else
$(SAMPLE_DEVICE_OBJECTS):
	$(error unknown BACKEND "$(BACKEND)"; the valid values are: \
		$(basename $(notdir $(wildcard $(SAMPLE_SOURCE)/device/*.mk))))
endif
